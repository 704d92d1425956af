import type { FindingDraft } from '../../harness/core/finding.ts'
import { clip, preview } from '../../harness/evidence/text.ts'
import type { Code } from './codes.ts'
import type { Result } from './examiner.ts'
import type { Failure } from './judge.ts'
import type { Kind } from './kinds/kind.ts'
import type { Parser } from './parsers.ts'
import { namesTheSkill } from './text/dialects.ts'

/** What makes two failures one finding. It never depends on the seed. */
export interface Defect {
  code: Code
  place?: string
}

export type Culprit = Pick<Kind, 'id' | 'defect' | 'warning'>

/** These have one cause, whichever kind of text shows them. */
const pervasive: Partial<Record<Failure, Code>> = {
  hang: 'parser-hung',
  crash: 'parser-crashed',
  pollution: 'parser-pollutes-prototype',
  vanished: 'call-vanished',
  'non-object': 'non-object-parsed',
}

/** How a number that JSON cannot hold arrives from the library. */
const taggedNumber = /\{"\$(?:bigint|number)":"([^"]*)"\}/g

/** The field names in an answer: what stays the same when a parser falls back on `{}` or `{ raw: text }`. */
export function shapeOf({ answer }: Result): string | undefined {
  if (answer.kind !== 'calls') return undefined
  return JSON.stringify(answer.calls.map((call) => Object.keys(call.arguments ?? {})))
}

/** A parser that stops at the first thing it cannot read fails many kinds in this one way. */
function dropsFields({ sample, answer }: Result): boolean {
  const meant = Object.keys(sample.meant[0]?.arguments ?? {})
  const got = answer.kind === 'calls' ? Object.keys(answer.calls[0]?.arguments ?? {}) : meant
  return got.length < meant.length && got.every((key, at) => key === meant[at])
}

/** `fallback` is the shape of the parser's answer to text with no JSON in it, if it gave arguments. */
export function defectOf(result: Result, kind: Culprit, fallback?: string): Defect {
  const { grade, sample } = result
  const code = pervasive[grade as Failure]
  if (code) return { code }
  if (grade === 'exception' && result.outcome.kind === 'threw')
    return { code: 'parser-crashed', place: result.outcome.errorName }
  if (grade === 'wrong' && sample.verdict !== 'keep' && shapeOf(result) === fallback)
    return { code: 'fallback-arguments' }
  const place = kind.defect ?? kind.id
  if (kind.warning) return { code: kind.warning, place }
  if (place === 'truncation') return { code: 'truncation-accepted' }
  if (sample.verdict === 'keep') return { code: 'valid-text-damaged', place }
  return { code: 'text-misread', place: !kind.defect && dropsFields(result) ? 'dropped fields' : place }
}

function whatHappened({ grade, sample, answer }: Result, { dialect }: Parser): string {
  const show = (calls: { arguments: unknown }[]): string => {
    const shown = namesTheSkill(dialect) ? calls : calls.map((call) => call.arguments)
    return preview(shown.length === 1 ? shown[0] : shown, 200).replace(taggedNumber, '$1')
  }
  if (answer.kind === 'calls' && (grade === 'wrong' || grade === 'non-object')) {
    const canAnswer = sample.verdict !== 'refuse' && (sample.meant.length === 1 || namesTheSkill(dialect))
    const right = canAnswer ? `the text means ${show(sample.meant)}` : 'only a refusal is safe'
    return `returned ${show(answer.calls)}, where ${right}`
  }
  if (grade === 'hang') return 'gave no answer within the deadline'
  if (grade === 'crash') return 'ended its process'
  if (grade === 'exception') return 'ran into an exception that it did not raise on purpose'
  if (grade === 'pollution') return 'changed a built-in prototype'
  return grade === 'vanished' ? 'returned neither a call nor an error' : 'refused a well-formed call'
}

export function describeOutcome({ outcome }: Result): string {
  if (outcome.kind === 'threw') return `${outcome.errorName}: ${clip(outcome.text, 500)}`
  return outcome.kind === 'ok' && outcome.flaw ? outcome.flaw.detail : clip(outcome.text, 500) || 'undefined'
}

/** `given` says what is wrong with the text. */
export function findingOf(defect: Defect, result: Result, parser: Parser, given: string): FindingDraft<Code> {
  const forSkill = parser.member === 'parseArguments' ? ` for ${result.sample.subject.name}` : ''
  return {
    ...defect,
    message: `${given}: ${parser.member}()${forSkill} ${whatHappened(result, parser)}.`,
    input: result.sample.text,
    observed: describeOutcome(result),
  }
}
