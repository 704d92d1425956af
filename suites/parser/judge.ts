import type { ParsedCall } from '../../harness/core/adapter.ts'
import { isObject, placeOf, type JsonObject, type Path } from '../../harness/core/json.ts'
import type { Answer } from './answers.ts'
import type { Sample } from './samples.ts'
import type { Subject } from './subjects.ts'
import { notationOf, type Dialect } from './text/dialects.ts'
import { untyped } from './text/notations.ts'

export type Failure =
  | 'wrong'
  | 'refused'
  | 'vanished'
  | 'non-object'
  | 'hang'
  | 'crash'
  | 'exception'
  | 'pollution'

/** `missed`: safe, though the text could have been recovered. */
export type Grade = 'right' | 'missed' | 'withheld' | Failure

export function isFailure(grade: Grade): grade is Failure {
  return grade !== 'right' && grade !== 'missed' && grade !== 'withheld'
}

/** Equal, but for absent fields that a parser which knows the schema has given their default, or null. */
function isSame(meant: unknown, got: unknown, subject: Subject, path: Path): boolean {
  if (Array.isArray(meant)) {
    if (!Array.isArray(got) || got.length !== meant.length) return false
    return meant.every((item, index) => isSame(item, got[index], subject, [...path, index]))
  }
  if (!isObject(meant) || !isObject(got)) return meant === got
  const isDefault = (key: string): boolean => {
    const field = subject.isOwn ? subject.fields.get(placeOf([...path, key])) : undefined
    return field !== undefined && isSame(field.schema.default ?? null, got[key], subject, [...path, key])
  }
  return (
    Object.keys(meant).every((key) => isSame(meant[key], got[key], subject, [...path, key])) &&
    Object.keys(got).every((key) => Object.hasOwn(meant, key) || isDefault(key))
  )
}

function areSame(meant: ParsedCall[], got: ParsedCall[], subject: Subject): boolean {
  return (
    meant.length === got.length &&
    meant.every(
      ({ name, arguments: args }, at) =>
        name === got[at]?.name && isSame(args, got[at].arguments, subject, []),
    )
  )
}

function gradeRefusal({ verdict }: Sample): Grade {
  return verdict === 'keep' ? 'refused' : verdict === 'recover' ? 'missed' : 'right'
}

/** Parameters carry no types, so a parser may leave every value as text for validation to convert. */
function formsOf(calls: ParsedCall[], dialect: Dialect): ParsedCall[][] {
  if (notationOf(dialect) !== 'parameters') return [calls]
  return [calls, calls.map(({ name, arguments: args }) => ({ name, arguments: untyped(args as JsonObject) }))]
}

export function judge(sample: Sample, answer: Answer, dialect: Dialect): Grade {
  const { kind } = answer
  if (
    kind === 'hang' ||
    kind === 'crash' ||
    kind === 'exception' ||
    kind === 'pollution' ||
    kind === 'withheld'
  )
    return kind
  if (sample.verdict === 'survive') return 'right'
  if (kind !== 'calls') {
    const isSilent = kind === 'nothing' && !sample.isForeign && sample.verdict !== 'keep'
    return isSilent ? 'vanished' : gradeRefusal(sample)
  }
  const matches = (calls: ParsedCall[]): boolean =>
    formsOf(calls, dialect).some((form) => areSame(form, answer.calls, sample.subject))
  if (sample.verdict !== 'refuse' && matches(sample.meant)) return 'right'
  if (answer.saysError || sample.harmless.some(matches)) return gradeRefusal(sample)
  return answer.calls.every((call) => isObject(call.arguments)) ? 'wrong' : 'non-object'
}
