import type { ParsedCall } from '../../../harness/core/adapter.ts'
import { GateError, messageOf } from '../../../harness/core/errors.ts'
import { isObject, parseJson } from '../../../harness/core/json.ts'
import { plural } from '../../../harness/evidence/text.ts'
import { hashOf } from '../../../harness/schema/random-source.ts'
import type { Entry } from '../corpus.ts'
import { findingOf } from '../defects.ts'
import { isFailure } from '../judge.ts'
import type { Parser } from '../parsers.ts'
import type { Sample } from '../samples.ts'
import { survivesJson, type Subject } from '../subjects.ts'
import { bare, namesTheSkill } from '../text/dialects.ts'
import type { Trial } from '../trial.ts'

/** Whether the text is the start of a JSON object, with nothing wrong before its end. */
function isCutOff(text: string): boolean {
  try {
    JSON.parse(text)
    return false
  } catch (error) {
    return (
      text.trimStart().startsWith('{') &&
      new RegExp(`end of JSON input|position ${text.length}\\b`).test(messageOf(error))
    )
  }
}

function callsOf(expected: object, { source }: Entry, { dialect }: Parser, subject: Subject): ParsedCall[] {
  if (!namesTheSkill(dialect)) return [{ name: subject.name, arguments: expected }]
  const calls: unknown[] = [expected].flat()
  if (calls.every((call) => isObject(call) && typeof call.name === 'string')) return calls as ParsedCall[]
  throw new GateError(
    `${source}: this parser returns calls, so "expect" must be { "name": …, "arguments": … } or a list of them.`,
  )
}

/** With no `expect`, the verdict is known only for a valid object and for one that is cut off. */
function sampleOf(entry: Entry, parser: Parser, subject: Subject): Sample & { entry: Entry } {
  const { text, expect } = entry
  const sample = { entry, text, subject, meant: [], harmless: [], isForeign: false }
  if (expect === 'refuse' || (!expect && isCutOff(text))) return { ...sample, verdict: 'refuse' }
  const value = parseJson(text)
  // A parser that knows the schema may refuse what breaks it.
  const fitsSchema = !subject.isOwn || subject.inputs.isValid(value)
  const isValid = parser.dialect === bare && isObject(value) && survivesJson(value) && fitsSchema
  const expected = expect ?? (isValid ? value : undefined)
  if (!expected) return { ...sample, verdict: 'survive' }
  const verdict = isValid && JSON.stringify(expected) === JSON.stringify(value) ? 'keep' : 'recover'
  return { ...sample, verdict, meant: callsOf(expected, entry, parser, subject) }
}

export async function checkOwnSamples(trial: Trial, entries: Entry[], own: Subject[]): Promise<void> {
  const { context, parser } = trial
  const byName = new Map(own.map((subject) => [subject.name, subject]))
  const samples = entries.map((entry) => {
    const subject = entry.skill && own.length > 0 ? byName.get(entry.skill) : parser.accepted.subject
    if (!subject)
      throw new GateError(`${entry.source} names "${entry.skill}", which is no skill of this library.`)
    return sampleOf(entry, parser, subject)
  })
  const results = await trial.send(samples)
  for (const result of results.filter(({ grade }) => isFailure(grade))) {
    const { text, entry } = result.sample
    const defect = trial.defectOf(result, { id: isCutOff(text) ? 'truncation' : 'corpus' })
    context.report(
      findingOf({ ...defect, place: `sample ${hashOf(text).toString(16)}` }, result, parser, entry.source),
    )
  }

  const missed = results.filter(({ grade }) => grade === 'missed').length
  context.show({
    kind: 'note',
    text: `${parser.member}() got ${plural(results.length, 'sample')} of yours, and refused ${missed} that could be recovered.`,
  })
  const unjudged = samples.filter(({ verdict }) => verdict === 'survive')
  if (unjudged[0]) {
    const reason = `${plural(unjudged.length, 'sample')} with no "expect" could only be checked for hangs and crashes (the first: ${unjudged[0].entry.source})`
    context.notChecked({ reason })
  }
}
