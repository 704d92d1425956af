import { historyOf, type Write, writeOne } from '../../../harness/inference/read-backs/index.ts'
import { namesOtherRecords, losesData } from '../../../harness/lexicon/descriptions.ts'
import { announces, severityFor } from '../../../harness/inference/announcements.ts'
import type { StateContext } from '../context.ts'
import { acknowledged, type Action } from './action.ts'
import {
  blaming,
  type Experiment,
  type Finding,
  lasting,
  objectsOf,
  ownIdOf,
  type Reading,
  shownOf,
} from './evidence.ts'
import { actAmongOthers } from './three-records.ts'

/** A read that showed some text of one of these records, which no read shows any longer. */
function loserOf(records: readonly Write[], before: Reading[], after: Reading[]): Reading | undefined {
  for (const record of records) {
    const kept = shownOf(after, record)
    const at = before.findIndex((reading) =>
      shownOf([reading], record).some((field) => !kept.includes(field)),
    )
    if (at >= 0) return after[at]
  }
  return undefined
}

/** The records that the action does not name must stay as they are. */
export function unrelatedRecords(context: StateContext, action: Action): Experiment {
  const isExcused =
    action.pair === action.writer ||
    announces([action.writer.skill.description], losesData, namesOtherRecords)
  return async (pace) => {
    const fixture = isExcused ? undefined : await actAmongOthers(context, action)
    if (!fixture) return undefined
    const [first, , last] = fixture.records
    return lasting(pace, async () => {
      const after = await fixture.read()
      const [older, newer] = [first, last].map((record) => loserOf([record], fixture.before, after))
      const loser = older ?? newer
      return (
        loser && {
          code: 'collateral-loss',
          // A skill may discard all that came later, or earlier, on purpose.
          severity: older && newer ? 'error' : severityFor(action.writer.skill),
          ...blaming(fixture.write, loser),
          place: 'another record',
          message: `It was given one of three new records, and ${loser.call.skill} shows that another has lost its text.`,
        }
      )
    })
  }
}

/** The id that the write was answered with, if a read gives the record as an object with that id. */
function lastingId(readings: Reading[], record: Write): unknown {
  const id = ownIdOf(record)
  const isKept = id && objectsOf(readings, record).some(([, object]) => object[id.key] === id.value)
  return isKept ? id.value : undefined
}

/** An id that has been deleted names nothing, unless ids are positions. */
export function repeatedDeletion(context: StateContext, action: Action): Experiment {
  return async (pace) => {
    const fixture = await actAmongOthers(context, action)
    const before = (await fixture?.read()) ?? []
    if (!fixture || lastingId(before, fixture.records[2]) === undefined) return undefined
    const [first, , last] = fixture.records
    const again = await acknowledged(context, action.writer, {
      ...fixture.write,
      before: historyOf(fixture.write),
    })
    if (!again) return undefined
    return lasting(pace, async () => {
      const loser = loserOf([first, last], before, await fixture.read())
      return (
        loser && {
          code: 'collateral-loss',
          ...blaming(again, loser),
          place: 'an unknown record',
          message: `Given a record that is gone already, it deletes another, as ${loser.call.skill} shows.`,
          hint: 'Check that the record was found before deleting it. findIndex() gives -1, which splice() takes for the last item.',
        }
      )
    })
  }
}

/** An id that is made from the number of records is taken once one of them has been deleted. */
export function reusedId(context: StateContext, action: Action): Experiment {
  return async (): Promise<Finding | undefined> => {
    const fixture = await actAmongOthers(context, action)
    const id = fixture && lastingId(await fixture.read(), fixture.records[2])
    const next = id === undefined ? undefined : await writeOne(context, action.pair)
    if (!fixture || !next || ownIdOf(next)?.value !== id) return undefined
    return {
      code: 'collateral-loss',
      skill: next.call.skill,
      place: 'id',
      message: `After ${fixture.write.call.skill} has deleted a record, it gives a new one the id ${JSON.stringify(id)}, which another still has.`,
      hint: 'Take ids from a counter that never goes back, or from a UUID, and not from the number of records.',
      input: next.call.args,
      observed: next.outcome.text,
      reproduction: { before: historyOf(fixture.write) },
    }
  }
}
