import { isJson, namesTheSkill, pythonCall } from '../text/dialects.ts'
import { answerWith, type Draft } from '../text/draft.ts'
import { asKeywords, identifier, pythonLiterals, singleQuoted } from '../text/notations.ts'
import { damage, find, rewrite, type TokenType } from '../text/tokens.ts'
import type { Choose, Kind } from './kind.ts'

const fullWidth: Record<string, string> = { '{': '｛', '}': '｝', ':': '：', ',': '，' }

/** Replaces one token of these types. */
export function replaceOne(
  { tokens }: Draft,
  choose: Choose,
  types: TokenType[],
  change: (text: string) => string,
): Partial<Draft> | undefined {
  const token = choose(find(tokens, ...types))
  return token && { tokens: tokens.with(token.at, damage(change(token.text))) }
}

export const syntax: Kind[] = [
  {
    id: 'S1',
    title: 'Trailing comma',
    verdict: 'recover',
    part: 'style',
    apply({ tokens }, choose) {
      const comma = choose([',', ',\n'])
      const endsValue = (at: number): boolean => !/[{[｛]\s*$/.test(tokens[at]?.text ?? '')
      return rewrite(tokens, ['close'], (mark, at) => (endsValue(at - 1) ? comma + mark : mark))
    },
  },
  {
    id: 'S2',
    title: 'Single quotes',
    verdict: 'recover',
    part: 'style',
    apply: ({ tokens }) => rewrite(tokens, ['key', 'string'], singleQuoted),
  },
  {
    id: 'S3',
    title: 'Python literals',
    verdict: 'recover',
    part: 'style',
    apply({ tokens }, choose) {
      const changed = rewrite(tokens, ['literal'], (text) => pythonLiterals[text] ?? text)
      if (!changed || choose([false, true])) return changed
      return rewrite(changed.tokens, ['key', 'string'], singleQuoted) ?? changed
    },
  },
  {
    id: 'S4',
    title: 'Python call',
    verdict: 'recover',
    apply({ dialect, name, value }) {
      const keywords = namesTheSkill(dialect) && identifier.test(name) ? asKeywords(value) : undefined
      return keywords === undefined
        ? undefined
        : { dialect: pythonCall, tokens: [damage(keywords)], isForeign: true }
    },
  },
  {
    id: 'S5',
    title: 'Unquoted keys',
    verdict: 'recover',
    part: 'style',
    apply: ({ tokens }) =>
      rewrite(tokens, ['key'], (key) => (identifier.test(key.slice(1, -1)) ? key.slice(1, -1) : key)),
  },
  {
    id: 'S6',
    title: 'Unquoted text that may be one field or two',
    verdict: 'refuse',
    part: 'fault',
    apply: (draft, choose) => replaceOne(draft, choose, ['string'], () => 'late, reason: snow'),
  },
  {
    id: 'S7',
    title: 'Comments',
    verdict: 'recover',
    part: 'style',
    apply(draft, choose) {
      const comment = choose([' /* as asked */', ' // as asked\n'])
      return replaceOne(draft, choose, ['close', 'comma'], (mark) =>
        mark === ',' ? mark + comment : comment + mark,
      )
    },
  },
  {
    id: 'S8',
    title: 'Full-width punctuation as structure',
    verdict: 'recover',
    part: 'style',
    apply: ({ tokens }, choose) =>
      rewrite(
        tokens,
        choose([false, true]) ? ['colon', 'comma'] : ['colon', 'comma', 'open', 'close'],
        (mark) => fullWidth[mark] ?? mark,
      ),
  },
  {
    id: 'S9',
    title: 'Curly quotes as delimiters',
    verdict: 'recover',
    part: 'style',
    apply: ({ tokens }) =>
      rewrite(tokens, ['key', 'string'], (text) => (/[“”\\]/.test(text) ? text : `“${text.slice(1, -1)}”`)),
  },
  {
    id: 'S10',
    title: 'Byte-order mark or no-break space',
    verdict: 'recover',
    part: 'style',
    apply: (draft, choose) =>
      choose([true, false])
        ? { before: `\ufeff${draft.before}` }
        : rewrite(draft.tokens, ['colon'], (mark) => `${mark}\u00a0`),
  },
  {
    id: 'S11',
    title: 'Missing comma between members',
    verdict: 'recover',
    apply({ tokens }, choose) {
      const space = choose([' ', '\n'])
      const comma = choose(find(tokens, 'comma').filter(({ at }) => tokens[at + 1]?.type === 'key'))
      return comma && { tokens: tokens.with(comma.at, damage(space)) }
    },
  },
  {
    id: 'S12',
    title: 'Extra closer at the very end',
    verdict: 'recover',
    apply: ({ tokens, dialect }) => (isJson(dialect) ? { tokens: [...tokens, damage('}')] } : undefined),
  },
  {
    id: 'S13',
    title: 'Object closed early, members follow',
    verdict: 'refuse',
    part: 'fault',
    apply(draft, choose) {
      const comma = choose(find(draft.tokens, 'comma').filter(({ path }) => path.length === 0))
      // A parser that takes the later members back in has lost nothing.
      return (
        comma && {
          tokens: draft.tokens.with(comma.at, damage('},')),
          harmless: [answerWith(draft, draft.value)],
        }
      )
    },
  },
  {
    id: 'S14',
    title: 'Arithmetic as a value',
    verdict: 'refuse',
    part: 'fault',
    apply(draft, choose) {
      const rest = choose(['*60', ' + 15', '/2'])
      return replaceOne(draft, choose, ['number'], (digits) => digits + rest)
    },
  },
  {
    id: 'S15',
    title: 'Missing or elided values',
    verdict: 'refuse',
    part: 'fault',
    apply(draft, choose) {
      const { tokens } = draft
      const isElided = choose([false, true])
      const spot = isElided
        ? choose(
            find(tokens, 'close').filter(({ text, at }) => text === ']' && tokens[at - 1]?.type !== 'open'),
          )
        : choose(
            find(tokens, 'string', 'number', 'literal').filter(({ at }) => tokens[at - 1]?.type === 'colon'),
          )
      return spot && { tokens: tokens.with(spot.at, damage(isElided ? ',...]' : '')) }
    },
  },
]
