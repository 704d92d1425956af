import type { Field } from '../../../harness/core/inputs.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { admitsDelay, keepsFirst, losesData, replacesWhole } from '../../../harness/lexicon/descriptions.ts'
import { propertyNamed } from '../../../harness/oracle/data.ts'
import { nounsOf } from '../../../harness/inference/names.ts'
import { isKey } from '../../../harness/inference/read-backs/fields.ts'
import type { View, Write } from '../../../harness/inference/read-backs/index.ts'
import { announces, nameOf, severityFor } from '../../../harness/inference/announcements.ts'
import type { StateContext } from '../context.ts'
import type { Pace } from '../watch.ts'
import { acknowledged, type Action } from './action.ts'
import {
  blaming,
  type Experiment,
  type Finding,
  holds,
  lasting,
  objectsOf,
  type Reading,
  readRecords,
  shownOf,
} from './evidence.ts'
import { type Counterpart, counterpartsOf, madeNewVersion, revise, type Revision } from './revisions.ts'

/** For each text field: the new text must show, the old must not, and the other fields must stay. */
export function updates(context: StateContext, action: Action): Experiment[] {
  return counterpartsOf(context, action).map(
    (counterpart) => (pace) => tryUpdate(context, action, counterpart, pace),
  )
}

async function tryUpdate(
  context: StateContext,
  action: Action,
  counterpart: Counterpart,
  pace: Pace,
): Promise<Finding | undefined> {
  const revision = await revise(context, action, counterpart)
  if (!revision) return undefined
  const read = (): Promise<Reading[]> =>
    readRecords(context, action.pair, [revision.record, revision.revised])
  const before = await read()
  const write = await acknowledged(context, action.writer, revision.draft)
  if (!write) return undefined
  return lasting(pace, async () => {
    const after = await read()
    return (
      lostText(context, action, revision, write, before, after) ??
      oldText(context, action, revision, write, after)
    )
  })
}

/** "Changing the country clears the region", said of the skill, of the country or of the region. */
function announcesLoss(context: StateContext, skill: Skill, changed: Field, lost: Field): boolean {
  const own = context.inputs(skill).fields.find(({ name }) => name === lost.name)
  return (
    announces([skill.description, changed.schema.description], nameOf(lost), losesData) ||
    announces([own?.schema.description], losesData)
  )
}

function lostText(
  context: StateContext,
  { verb, writer }: Action,
  { record, field, stored, marker }: Revision,
  write: Write,
  before: Reading[],
  after: Reading[],
): Finding | undefined {
  if (verb === 'overwrite' || replacesWhole.test(writer.skill.description)) return undefined
  // A read by key need not show the key, so under a new name the record is known by being there.
  const found = after.filter(
    (reading, at) =>
      holds(reading, stored, marker) ||
      (reading.answer.kind === 'ok' && before[at]?.answer.kind === 'refused'),
  )
  const sameReads = before.filter(({ view }) => found.some((reading) => reading.view === view))
  const kept = shownOf(after, record)
  const lost = shownOf(sameReads, record).find(
    (other) =>
      !kept.includes(other) &&
      (verb === 'append' || other !== stored) &&
      !announcesLoss(context, writer.skill, field, other),
  )
  if (!lost || !found[0]) return undefined
  return {
    code: 'collateral-loss',
    severity: verb === 'append' ? severityFor(writer.skill) : 'warning',
    ...blaming(write, found[0]),
    message:
      verb === 'append'
        ? `After it appends ${field.name}, ${found[0].call.skill} no longer shows the ${lost.name} that was there.`
        : `It was asked to change ${field.name}, and ${found[0].call.skill} shows that the record has lost its ${lost.name}.`,
  }
}

/** `get_note` shows a note as it is now. `get_note_version`, `list_notifications` and `peek_queue` need not. */
function showsPresent({ skill }: View, producer: Skill): boolean {
  const made = nounsOf(producer)
  const isAboutRecords = nounsOf(skill).every(
    (noun) => made.includes(noun) || /^(id|detail|load)$/.test(noun),
  )
  return isAboutRecords && !admitsDelay.test(skill.description)
}

/** A link or an id that was made from the old title is meant to stay. */
function showsAsItself(reading: Reading, stored: Field, record: Write): boolean {
  const marker = record.marks.get(stored)
  if (!holds(reading, stored, marker)) return false
  return (
    !isKey(stored) ||
    objectsOf([reading], record).some(([, shown]) => propertyNamed(shown, stored.name) === marker)
  )
}

async function oldText(
  context: StateContext,
  action: Action,
  revision: Revision,
  write: Write,
  after: Reading[],
): Promise<Finding | undefined> {
  const { record, field, stored, marker } = revision
  const current = after.filter((reading) => holds(reading, stored, marker))
  const stale = after.find(
    (reading) =>
      showsAsItself(reading, stored, record) &&
      !current.some(({ view }) => view === reading.view) &&
      showsPresent(reading.view, action.pair.skill),
  )
  if (!stale || admitsDelay.test(write.outcome.text.replace(/"[^"]*":/g, ''))) return undefined
  if (keepsFirst.test(action.writer.skill.description)) return undefined
  if (await madeNewVersion(context, action.pair, record, write)) return undefined
  const reader = stale.call.skill
  if (current.length === 0 && !(await showsUnread(context, action, revision)))
    return {
      code: 'write-not-kept',
      // A skill that makes records may keep the first value of a key.
      severity: action.verb === 'overwrite' ? severityFor(action.writer.skill) : 'error',
      ...blaming(write, stale),
      message: `It acknowledged a new ${field.name}, but ${reader} still shows the old one.`,
    }
  if (action.verb === 'append') return undefined
  return {
    code: 'read-misses-write',
    severity: severityFor(stale.view.skill),
    skill: reader,
    message: `After ${write.call.skill} has changed a record's ${stored.name}, it goes on showing the old one.`,
    input: stale.call.args,
    observed: stale.answer.text,
    reproduction: { before: [...write.before, stale.call, write.call] },
  }
}

/** Whether the change shows in a record that nobody has read before. If so, a reader's cache is at fault. */
async function showsUnread(
  context: StateContext,
  action: Action,
  counterpart: Counterpart,
): Promise<boolean> {
  const revision = await revise(context, action, counterpart)
  if (!revision || !(await acknowledged(context, action.writer, revision.draft))) return false
  const readings = await readRecords(context, action.pair, [revision.record, revision.revised])
  return readings.some((reading) => holds(reading, revision.stored, revision.marker))
}
