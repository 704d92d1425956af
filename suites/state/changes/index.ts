import type { Survey } from '../../../harness/inference/read-backs/index.ts'
import type { Study } from '../study.ts'
import { confirmed } from '../watch.ts'
import { actionOf } from './action.ts'
import { bystanders, repeatedDeletion, reusedId } from './bystanders.ts'
import type { Experiment } from './evidence.ts'
import { droppedFields, droppedRecord } from './dropped.ts'
import { collidingKeys, idsFromClock, searchInCapitals } from './lookups.ts'
import { deletion, finishing } from './no-effect.ts'
import { unknownRecord } from './unknown-record.ts'
import { updates } from './updates.ts'
import { scalarValues } from './values.ts'

/** With no concurrency and no awkward text: a write must do what it acknowledges, and no more. */
export async function checkChanges(study: Study, writer: Survey): Promise<void> {
  const action = actionOf(study, writer)
  // Within a group, one defect may fail several experiments, so the first error ends the group.
  const groups: Experiment[][] = [
    [
      ...droppedRecord(study, writer),
      ...droppedFields(study, writer),
      ...scalarValues(study, writer, action),
    ],
    [idsFromClock(study, writer), ...collidingKeys(study, writer)],
    searchInCapitals(study, writer),
  ]
  if (action?.verb === 'delete')
    groups.push([reusedId, deletion, bystanders, repeatedDeletion].map((design) => design(study, action)))
  else if (action?.verb === 'finish') groups.push([finishing(study, action)])
  else if (action)
    groups.push([...updates(study, action), bystanders(study, action), unknownRecord(study, action)])

  for (const group of groups) {
    for (const experiment of group) {
      const finding = await confirmed(experiment)
      if (!finding) continue
      study.report(finding)
      if (finding.severity !== 'warning') break
    }
  }
}
