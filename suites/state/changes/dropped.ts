import type { Field } from '../../../harness/core/inputs.ts'
import { propertyNamed } from '../../../harness/evidence/data.ts'
import { creates } from '../../../harness/evidence/names.ts'
import { spelt } from '../../../harness/pairs/fields.ts'
import { draft, type Survey } from '../../../harness/pairs/index.ts'
import type { Study } from '../study.ts'
import { prose } from '../text/blame.ts'
import { lensesOf } from '../text/options.ts'
import { acknowledged } from './action.ts'
import { blaming, type Experiment, lasting, objectsOf, readRecords, shownOf } from './evidence.ts'

const keptOnlySometimes = /\b(only|when|if|unless|for|ignored|not stored|secret|encrypt\w*|redact\w*)\b/i

/** Prose that a new record was given must not come back as an empty property of the same name. */
export function droppedFields(study: Study, writer: Survey): Experiment[] {
  const { skill, views, fields } = writer
  const dependsOnKind = study.inputs(skill).fields.some((field) => /\b(type|kind|mode)$/.test(spelt(field)))
  // A listing may leave bodies empty, for a reader that we may not call to fill in.
  const seesAll =
    study.callable.length === study.library.skills.length || views.some(({ bindings }) => bindings.length > 0)
  if (!creates(skill) || dependsOnKind || !seesAll || views.length === 0) return []
  return fields
    .filter(
      (field) =>
        field.path.length === 1 &&
        prose.test(spelt(field)) &&
        !keptOnlySometimes.test(String(field.schema.description)) &&
        !views.some(({ echoes }) => echoes.has(field)),
    )
    .map((field) => tryField(study, writer, field))
}

function tryField(study: Study, writer: Survey, field: Field): Experiment {
  // Another optional field might take precedence.
  const fields = writer.fields.filter((other) => other === field || other.required)
  const withOptions = { ...writer, views: lensesOf(study, writer.views).map(({ view }) => view) }
  return async (pace) => {
    const plain = await draft(study, { ...writer, fields })
    const write = plain && (await acknowledged(study, writer, plain))
    if (!write) return undefined
    return lasting(pace, async () => {
      const readings = await readRecords(study, withOptions, [write])
      const records = objectsOf(readings, write).filter(
        ([, record]) => propertyNamed(record, field.name) !== undefined,
      )
      const isEmpty = records.every(([, record]) => (propertyNamed(record, field.name) ?? '') === '')
      if (!records[0] || !isEmpty || shownOf(readings, write).includes(field)) return undefined
      const [reading] = records[0]
      return {
        code: 'write-not-kept',
        ...blaming(write, reading),
        place: field.name,
        message: `It acknowledged a record with ${field.name}, but ${reading.call.skill} shows it with an empty ${field.name}.`,
      }
    })
  }
}
