import type { Outcome } from '../../../harness/core/call.ts'
import { forEachLeaf, isObject, parseJson } from '../../../harness/core/json.ts'
import { dataOf } from '../../../harness/oracle/data.ts'
import { escapeRegExp } from '../../../harness/evidence/text.ts'

/** Text between two markers, by which it is found again in an answer of any form. */
export interface Framed {
  start: string
  text: string
  end: string
}

export type Copy =
  | { kind: 'intact' | 'absent' }
  | { kind: 'changed'; shown: string }
  /** The answer has its start but not its end. */
  | { kind: 'cut'; shown: string }

export const written = ({ start, text, end }: Framed): string => `${start} ${text} ${end}`

const entities: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' }
const controls: Record<string, string> = { n: '\n', r: '\r', t: '\t' }
const character = (code: number): string => (code <= 0x10ffff ? String.fromCodePoint(code) : '')

/** One layer of each escaping that an answer may fairly use. A second layer is damage. */
const decoders: ((text: string) => string)[] = [
  (text) => text,
  (text) =>
    text
      .replace(/<br ?\/?>|<\/?p>/g, '\n')
      .replace(/&(?:#(x?[\da-f]+)|(\w+));/gi, (whole, code?: string, name = '') =>
        code ? character(Number(`0${code}`)) : (entities[name] ?? whole),
      ),
  // JSON, a Python repr, YAML and Markdown.
  (text) =>
    text.replace(
      /\\(?:[ux]((?<=u)[\da-fA-F]{4}|(?<=x)[\da-fA-F]{2})|U([\da-fA-F]{8})|(\n|.))/g,
      (_, short?: string, long?: string, mark = '') =>
        (short ?? long) ? character(Number(`0x${short ?? long}`)) : (controls[mark] ?? mark),
    ),
  // A table escapes only its own separator, and CSV doubles its quotes.
  (text) => text.replaceAll('\\|', '|'),
  (text) => text.replaceAll('""', '"'),
  // A list with one line for each record shows its line breaks as signs.
  (text) => text.replace(/[↵⏎¶]| [/|;] ?|; /g, ' '),
]

/** Without what readers put before a line, and what trimming, typography, case folding and normalisation change. */
function folded(text: string): string {
  return text
    .replace(/(?:\n[\s\d>|:→.#-]*)+/g, ' ')
    .replace(/\s+/g, ' ')
    .replace(/[‘’‚]/g, "'")
    .replace(/[“”„«»]/g, '"')
    .trim()
    .toUpperCase()
    .normalize('NFKC')
}

const longestGutter = 200

/** Takes from each later line what stands before the text on its first, such as `12 │ `, whatever the number. */
function withoutGutter(shown: string, before: string): string {
  const gutter = escapeRegExp(before.slice(before.lastIndexOf('\n') + 1))
    .replace(/\s*\d[\d\s]*/g, '[\\d\\s]+')
    .trim()
  return shown.replace(new RegExp(`\n *${gutter}`, 'g'), '\n')
}

const texts = new WeakMap<Outcome, string[]>()

/** The answer's values and keys, one a line, and any prose that comes beside them. */
function textsOf(outcome: Outcome): string[] {
  if (outcome.kind !== 'ok') return []
  const known = texts.get(outcome)
  if (known) return known
  const data = dataOf(outcome)
  const values: unknown[] = isObject(data) ? Object.keys(data) : []
  forEachLeaf(data, (leaf) => values.push(leaf))
  const isProse = typeof data !== 'string' && parseJson(outcome.text) === undefined
  const all = [values.join('\n'), ...(isProse ? [outcome.text] : [])]
  texts.set(outcome, all)
  return all
}

/** How an answer shows the text. One faithful copy is enough, since a preview may stand beside it. */
export function readBack(outcome: Outcome, { start, text, end }: Framed): Copy {
  const wanted = folded(text)
  const isFaithful = (shown: string): boolean => decoders.some((decode) => folded(decode(shown)) === wanted)
  let reading: Copy = { kind: 'absent' }
  for (const whole of textsOf(outcome)) {
    for (const { index } of whole.matchAll(new RegExp(start, 'gi'))) {
      const rest = whole.slice(index + start.length, index + start.length + 12 * text.length + 200)
      const length = rest.search(new RegExp(`${end}|${start}`, 'i'))
      const isWhole = length >= 0 && rest.slice(length, length + end.length).toLowerCase() === end
      const shown = isWhole ? rest.slice(0, length) : (rest.split('\n', 1)[0] ?? '')
      // YAML doubles a quote inside single quotes. Anywhere else that is damage.
      const unquoted = whole[index - 1] === "'" ? shown.replaceAll("''", "'") : shown
      const before = whole.slice(Math.max(0, index - longestGutter), index)
      if (isWhole && (isFaithful(unquoted) || isFaithful(withoutGutter(unquoted, before))))
        return { kind: 'intact' }
      const isBetter =
        reading.kind === 'absent' ||
        (reading.kind === 'cut' && (isWhole || shown.length > reading.shown.length + 200))
      if (isBetter) reading = { kind: isWhole ? 'changed' : 'cut', shown: shown.trim() }
    }
  }
  return reading
}

/** Whether characters were decoded wrongly, which no preview or format explains. One at the very end is a cut. */
export function isMisdecoded(reading: Copy): boolean {
  return 'shown' in reading && /\ufffd[^\ufffd.…"]|Ã©|æ¼¢/.test(reading.shown)
}
