import { isObject, valueAt } from '../../core/json.ts'
import { looksReadOnly } from '../../inference/effects.ts'
import { hasHugeNumber, hasNumber } from '../../evidence/numbers.ts'
import { subjectMatter } from '../../inference/subject-matter.ts'
import {
  bringsUpError,
  leadsToMention,
  followsMention,
  adviceLabel,
  endsInCopula,
  speaksOfCode,
} from '../../lexicon/answers.ts'
import { stringifiedObject, stringifiedHole, stringifiedInfinity } from '../../lexicon/runtimes.ts'
import { findRawError } from '../raw-errors.ts'
import type { Subject, TestCase } from './types.ts'

/** What a runtime writes into text in the place of a value that is absent or has no spelling. */
export interface Placeholder {
  kind: 'hole' | 'object'
  mark: string
  sure: boolean
}

/** A mark, and the text on either side of it. */
interface MarkInText {
  before: string
  mark: string
  after: string
  /** The property that holds the text. */
  key: string
}

type PlaceholderCheck = (spot: MarkInText, testCase: TestCase, subject: Subject) => Placeholder | undefined

/** Longer text is a document, which may well speak of "undefined". */
const maxSentenceLength = 400
const maxSpots = 8

/** The fields that the arguments leave out or set to null. */
function absentFields({ args }: TestCase, { inputs }: Subject): Subject['inputs']['fields'] {
  return inputs.fields.filter(
    ({ path }) => isObject(valueAt(args, path.slice(0, -1))) && (valueAt(args, path) ?? null) === null,
  )
}

/** Whether other answers show, at this very spot, the value of a field that this call lacks. */
function standsForField({ before, mark, after }: MarkInText, testCase: TestCase, subject: Subject): boolean {
  const left = /[^\n"]*$/.exec(before.slice(-8))?.[0] ?? ''
  const right = /^[^\n"]?/.exec(after)?.[0] ?? ''
  if (left + right === '') return false
  return absentFields(testCase, subject).some(({ path }) => {
    const answers = subject.successes.map(({ args, text }) => ({ value: valueAt(args, path), text }))
    // If the field is not always what brings the mark about, the mark is stored data.
    const alike = answers.filter(({ value }) => value === valueAt(testCase.args, path))
    return (
      alike.every(({ text }) => text.includes(mark)) &&
      answers.some(
        ({ value, text }) =>
          value !== undefined && typeof value !== 'object' && text.includes(`${left}${value}${right}`),
      )
    )
  })
}

/** As in "Owner: undefined" or "/users/undefined": where a value goes, and no word of a sentence. */
function fillsSlot({ before, after }: MarkInText): boolean {
  return (
    /(?:\w\**: \**|：|\/|\w \(|[$#@]|\| )$/.test(before.slice(-8)) && /^(?:$|[\n)）/%*，]|, | \|)/.test(after)
  )
}

/** A hint that stands in every answer, word for word, speaks of the mark. */
function isFixedAdvice({ before, mark, after, key }: MarkInText, { successes }: Subject): boolean {
  const line = `${key}: ${before.slice(before.lastIndexOf('\n') + 1)}`
  const around = before.slice(-12) + mark + after.slice(0, 12)
  const isFixed = successes.every(
    ({ text }) => text.includes(around) || text.includes(JSON.stringify(around).slice(1, -1)),
  )
  return isFixed && adviceLabel.test(line) && /\p{L}{2}/u.test(before.replace(/^.*[:：]/s, '') + after)
}

const object: PlaceholderCheck = ({ before, mark }, { args }, { skill }) =>
  (subjectMatter(skill) === 'other' && !bringsUpError.test(before.slice(-80))) || mark.startsWith('<')
    ? { kind: 'object', mark: mark.replace(/ at 0x$/, '>'), sure: !hasHugeNumber(args) }
    : undefined

const hole: PlaceholderCheck = (spot, testCase, subject) => {
  const { before, mark, after } = spot
  const sure = mark === 'undefined' || !hasHugeNumber(testCase.args)
  if (standsForField(spot, testCase, subject)) return { kind: 'hole', mark, sure }
  if (isFixedAdvice(spot, subject)) return undefined
  const isDocument =
    before.length + after.length > maxSentenceLength || subjectMatter(subject.skill) === 'records'
  if (isDocument)
    return fillsSlot(spot) && !findRawError(before + mark + after) && !/[;{}`]/.test(before + after)
      ? { kind: 'hole', mark, sure }
      : undefined
  if (leadsToMention.test(before) || followsMention.test(after)) return undefined
  if (subject.wasSent(before.slice(-4) + mark + after.slice(0, 4))) return undefined
  // "The slope is undefined" and "undefined (vertical line)" are English, unless a field was left out.
  const readsAsProse =
    mark === 'undefined' &&
    (endsInCopula.test(before) || /^ \([a-z]+(?: [a-z]+)+\)/.test(after)) &&
    absentFields(testCase, subject).length === 0
  return { kind: 'hole', mark, sure: sure && !readsAsProse }
}

/** Whether the same sentence has a value at this spot for other records. Reads run before we store such a word. */
function standsForStoredValue({ before, mark, after }: MarkInText, { skill, successes }: Subject): boolean {
  if (!looksReadOnly(skill) || before.length < 8 || before.length + after.length > maxSentenceLength)
    return false
  return (
    successes.some(({ text }) => text.includes(before.slice(-8)) && !text.includes(mark)) &&
    /^(?:$|[\n.,!)。，！）])/.test(after)
  )
}

/** English has no capital in the middle of a sentence, as in "See you about None." */
function endsPhrase({ before, mark, after }: MarkInText, { skill }: Subject): boolean {
  const isShort = before.length + after.length <= maxSentenceLength && subjectMatter(skill) === 'other'
  return (
    mark === 'None' &&
    isShort &&
    /\b[a-z]+ $/.test(before.slice(-20)) &&
    /^(?:$|[\n.,!)。，！）])/.test(after) &&
    !speaksOfCode.test(before + after)
  )
}

/** "Topping: None" may be meant. "Dear None" is not. */
const nothing: PlaceholderCheck = (spot, testCase, subject) => {
  const lead = spot.before.slice(-60)
  const isInLiteral = /["']\w+["']: ?$|=$/.test(lead)
  if (isInLiteral) return undefined
  const isOfField = standsForField(spot, testCase, subject)
  const sent = JSON.stringify(testCase.args)
  const isEcho = sent.includes(spot.mark) || sent.toLowerCase().includes(`"${spot.mark.toLowerCase()}"`)
  const isEchoOrProse = isEcho || leadsToMention.test(lead)
  if (!isOfField && (isEchoOrProse || !(endsPhrase(spot, subject) || standsForStoredValue(spot, subject))))
    return undefined
  const isMeant = /[:：|-]\**\s*$/.test(lead) || (!isOfField && endsInCopula.test(lead))
  // Authors spell out "None" for an empty list, or where they have nothing stored.
  return isMeant && !isOfField ? undefined : { kind: 'hole', mark: spot.mark, sure: !isMeant }
}

/** It is a word and a name too, so it counts only as a price, or when a zero or an empty list brought it about. */
const infinity: PlaceholderCheck = ({ before, mark }, { args }, { successes }) => {
  const isNought = (sent: unknown): boolean =>
    hasNumber(sent, (size) => size === 0) || JSON.stringify(sent).includes('[]')
  const comesOfZero =
    isNought(args) &&
    successes.some(({ text }) => /\d/.test(text)) &&
    successes.every(
      (success) => !success.text.includes(mark) || isNought(success.args) || hasHugeNumber(success.args),
    )
  const isPrice = /[$£€¥]-?$/.test(before.slice(-2))
  return (comesOfZero || isPrice) && !hasHugeNumber(args) ? { kind: 'hole', mark, sure: true } : undefined
}

const marks: [RegExp, PlaceholderCheck][] = [
  [stringifiedObject, object],
  [stringifiedHole, hole],
  [/\b(?:None|null)\b/g, nothing],
  [stringifiedInfinity, infinity],
]

/** A quick test of a whole answer. A null of JSON's own is left out, since most answers have one. */
export const anyPlaceholder = new RegExp(
  marks.map(([{ source }]) => source.replace('|null', '|(?<!": ?)null')).join('|'),
)

export function findPlaceholder(
  text: string,
  key: string,
  testCase: TestCase,
  subject: Subject,
): Placeholder | undefined {
  if (subjectMatter(subject.skill) === 'errors') return undefined
  const scanned = text.slice(0, 20_000)
  for (const [pattern, judge] of marks) {
    for (const { 0: mark, index } of [...scanned.matchAll(pattern)].slice(0, maxSpots)) {
      if (JSON.stringify(testCase.args).includes(mark) && judge !== nothing) continue
      const spot = { before: scanned.slice(0, index), mark, key, after: scanned.slice(index + mark.length) }
      const placeholder = judge(spot, testCase, subject)
      if (placeholder) return placeholder
    }
  }
  return undefined
}
