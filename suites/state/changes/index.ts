import type { Survey } from '../../../harness/inference/read-backs/index.ts'
import type { StateContext } from '../context.ts'
import { confirmed } from '../watch.ts'
import { actionOf } from './action.ts'
import { unrelatedRecords, repeatedDeletion, reusedId } from './unrelated-records.ts'
import type { Experiment } from './evidence.ts'
import { droppedFields, droppedRecord } from './dropped.ts'
import { collidingKeys, idsFromClock, searchInCapitals } from './lookups.ts'
import { deletion, finishing } from './no-effect.ts'
import { unknownRecord } from './unknown-record.ts'
import { updates } from './updates.ts'
import { scalarValues } from './values.ts'

/** With no concurrency and no awkward text: a write must do what it acknowledges, and no more. */
export async function checkChanges(context: StateContext, writer: Survey): Promise<void> {
  const action = await actionOf(context, writer)
  // Within a group, one defect may fail several experiments, so the first error ends the group.
  const groups: Experiment[][] = [
    [
      ...droppedRecord(context, writer),
      ...droppedFields(context, writer),
      ...scalarValues(context, writer, action),
    ],
    [idsFromClock(context, writer), ...collidingKeys(context, writer)],
    searchInCapitals(context, writer),
  ]
  if (action?.verb === 'delete')
    groups.push(
      [reusedId, deletion, unrelatedRecords, repeatedDeletion].map((design) => design(context, action)),
    )
  else if (action?.verb === 'finish') groups.push([finishing(context, action)])
  else if (action)
    groups.push([
      ...updates(context, action),
      unrelatedRecords(context, action),
      unknownRecord(context, action),
    ])

  for (const group of groups) {
    for (const experiment of group) {
      const finding = await confirmed(experiment)
      if (!finding) continue
      context.report(finding)
      if (finding.severity !== 'warning') break
    }
  }
}
