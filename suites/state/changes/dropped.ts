import type { Field } from '../../../harness/core/inputs.ts'
import { creates } from '../../../harness/inference/effects.ts'
import {
  holdsSecrets,
  saysNotShown,
  keptOnlySometimes,
  comesLater,
} from '../../../harness/lexicon/descriptions.ts'
import { notFound } from '../../../harness/lexicon/failures.ts'
import { namesProse, namesKind } from '../../../harness/lexicon/fields.ts'
import { wasRefused, isBusy, isMalfunction } from '../../../harness/oracle/classifier.ts'
import { propertyNamed } from '../../../harness/oracle/data.ts'
import { nounsOf } from '../../../harness/inference/names.ts'
import { spelt } from '../../../harness/inference/read-backs/fields.ts'
import {
  type CallTemplate,
  callFor,
  draft,
  type Survey,
} from '../../../harness/inference/read-backs/index.ts'
import { announces, nameOf, severityFor } from '../../../harness/inference/announcements.ts'
import type { StateContext } from '../context.ts'
import { lensesOf } from '../text/options.ts'
import type { Pace } from '../watch.ts'
import { acknowledged } from './action.ts'
import {
  blaming,
  type Experiment,
  type Finding,
  lasting,
  objectsOf,
  ownIdOf,
  readRecords,
  shownOf,
} from './evidence.ts'

/** Whether the writer or one of its reads says that the field is kept out of sight. */
function isWithheld({ skill, views }: Survey, field: Field): boolean {
  const readers = views.map((view) => view.skill.description)
  return (
    announces([skill.name, skill.description, field.schema.description, ...readers], holdsSecrets) ||
    announces([skill.description], nameOf(field), saysNotShown) ||
    readers.every((description) => announces([description], nameOf(field), saysNotShown))
  )
}

/** Prose that a new record was given must not come back as an empty property of the same name. */
export function droppedFields(context: StateContext, writer: Survey): Experiment[] {
  const { skill, views, fields } = writer
  const dependsOnKind = context.inputs(skill).fields.some((field) => namesKind.test(spelt(field)))
  // A listing may leave bodies empty, for a reader that we may not call to fill in.
  const seesAll =
    context.callable.length === context.library.skills.length ||
    views.some(({ bindings }) => bindings.length > 0)
  if (!creates(skill) || dependsOnKind || !seesAll || views.length === 0) return []
  return fields
    .filter(
      (field) =>
        field.path.length === 1 &&
        namesProse.test(spelt(field)) &&
        !keptOnlySometimes.test(String(field.schema.description)) &&
        !isWithheld(writer, field) &&
        !views.some(({ echoes }) => echoes.has(field)),
    )
    .map((field) => tryField(context, writer, field))
}

/** `get_note` must know the id that `add_note` has just returned, even if no read was found to show its text. */
export function droppedRecord(context: StateContext, writer: Survey): Experiment[] {
  const { skill, views, first, tried } = writer
  // A mocked service keeps nothing.
  const isOwnStore = context.settings.upstreams.length === 0
  const key = ownIdOf(first)?.path.at(-1)
  if (!creates(skill) || views.length > 0 || !isOwnStore || !/^id$|_id$|Id$/.test(String(key))) return []
  const getter = tried.find(
    (template) =>
      nounsOf(template.skill).join() === nounsOf(skill).join() &&
      Object.keys(template.args).length === 1 &&
      template.bindings.some(({ source }) => source.from === 'id' && source.key === key),
  )
  if (!getter || comesLater.test(`${skill.description} ${getter.skill.description} ${first.outcome.text}`))
    return []
  return [(pace) => tryGetter(context, writer, getter, pace)]
}

async function tryGetter(
  context: StateContext,
  writer: Survey,
  getter: CallTemplate,
  pace: Pace,
): Promise<Finding | undefined> {
  const plain = await draft(context, writer)
  const write = plain && (await acknowledged(context, writer, plain))
  const call = write && callFor(context, getter, write)
  if (!write || !call) return undefined
  return lasting(pace, async () => {
    const answer = await context.library.call(call)
    if (!wasRefused(answer) || isBusy(answer) || isMalfunction(answer)) return undefined
    return {
      code: 'write-not-kept',
      severity: notFound.test(answer.text) ? severityFor(writer.skill) : 'warning',
      ...blaming(write, { answer }),
      message: `It acknowledged a new record, but ${call.skill} does not know the id that it returned.`,
    }
  })
}

function tryField(context: StateContext, writer: Survey, field: Field): Experiment {
  // Another optional field might take precedence.
  const fields = writer.fields.filter((other) => other === field || other.required)
  const withOptions = { ...writer, views: lensesOf(context, writer.views).map(({ view }) => view) }
  return async (pace) => {
    const plain = await draft(context, { ...writer, fields })
    const write = plain && (await acknowledged(context, writer, plain))
    if (!write) return undefined
    return lasting(pace, async () => {
      const readings = await readRecords(context, withOptions, [write])
      const records = objectsOf(readings, write).filter(
        ([, record]) => propertyNamed(record, field.name) !== undefined,
      )
      const isEmpty = records.every(([, record]) => (propertyNamed(record, field.name) ?? '') === '')
      if (!records[0] || !isEmpty || shownOf(readings, write).includes(field)) return undefined
      const [reading] = records[0]
      return {
        code: 'write-not-kept',
        severity: severityFor(writer.skill, field),
        ...blaming(write, reading),
        place: field.name,
        message: `It acknowledged a record with ${field.name}, but ${reading.call.skill} shows it with an empty ${field.name}.`,
      }
    })
  }
}
