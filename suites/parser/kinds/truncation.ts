import { isJson } from '../text/dialects.ts'
import { callText, rivalOf, type Draft } from '../text/draft.ts'
import { damage, find, textOf, type Spot, type Token } from '../text/tokens.ts'
import type { Choose, Kind } from './kind.ts'

/** Some servers add the closing tag themselves, so a frame may outlast the cut. */
function cutTo({ dialect }: Draft, tokens: Token[], choose: Choose): Partial<Draft> {
  const close = dialect.close.length > 1 ? choose([dialect.close, '']) : ''
  return { tokens, isCut: true, dialect: { ...dialect, close } }
}

/** Cuts at one of the `spots`, keeping the first characters of that token. */
function cut(
  id: string,
  title: string,
  spots: (tokens: Token[]) => Spot[],
  kept: (text: string) => number[],
): Kind {
  return {
    id,
    title,
    verdict: 'refuse',
    part: 'fault',
    defect: 'truncation',
    apply(draft, choose) {
      const spot = choose(spots(draft.tokens))
      const length = spot && choose(kept(spot.text))
      if (!spot || !length) return undefined
      return cutTo(
        draft,
        [...draft.tokens.slice(0, spot.at), damage(spot.text.slice(0, length).toWellFormed())],
        choose,
      )
    },
  }
}

const half = ({ length }: string): number => Math.ceil(length / 2)
const whole = ({ length }: string): number[] => [length]
const values = (tokens: Token[]): Spot[] => find(tokens, 'string', 'literal', 'close')

export const truncation: Kind[] = [
  cut(
    'T2',
    'Cut inside or right after a number',
    (tokens) => find(tokens, 'number'),
    (text) => [half(text), text.length],
  ),
  cut(
    'T1',
    'Cut inside a string',
    (tokens) => find(tokens, 'string'),
    (text) => [half(text), text.length - 1],
  ),
  cut(
    'T3',
    'Cut inside an array',
    (tokens) =>
      find(tokens, 'comma', 'open').filter(({ at }) => typeof tokens[at + 1]?.path.at(-1) === 'number'),
    whole,
  ),
  cut(
    'T4',
    'Cut after a whole member',
    (tokens) => values(tokens).filter(({ path }) => path.length > 0),
    whole,
  ),
  cut(
    'T5',
    'Cut inside a key, literal or escape',
    (tokens) =>
      find(tokens, 'key', 'literal', 'string').filter(
        ({ type, text }) => type !== 'string' || text.includes('\\'),
      ),
    (text) => [text.indexOf('\\') + 1 || half(text)],
  ),
  {
    id: 'T6',
    title: 'Whole call, then a cut one',
    verdict: 'refuse',
    defect: 'truncation',
    apply(draft, choose) {
      const rival = rivalOf(draft)
      const colon = rival && choose(find(rival.tokens, 'colon'))
      if (!rival || !colon) return undefined
      const second = callText({ ...rival, tokens: rival.tokens.slice(0, colon.at + 1), isCut: true })
      const { open } = draft.dialect
      return { after: (open || !isJson(draft.dialect) ? '\n' : '') + open + second }
    },
  },
]

export const prefix: Kind = {
  id: 'T7',
  title: 'Any other prefix',
  verdict: 'refuse',
  part: 'fault',
  defect: 'truncation',
  apply(draft, choose) {
    const text = textOf(draft.tokens)
    const kept = text.slice(0, 1 + choose.below(text.length - 1))
    return kept !== text && kept.isWellFormed() ? cutTo(draft, [damage(kept)], choose) : undefined
  },
}
