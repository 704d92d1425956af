import type { Survey } from '../../../harness/inference/read-backs/index.ts'
import type { StateContext } from '../context.ts'
import { checkRace } from './race.ts'
import { changedRecords, fieldsOfOneRecord, newRecords, oneRecord } from './records.ts'
import { keyedTallies, tallies } from './tallies.ts'
import { checkUniqueness } from './uniqueness.ts'

export async function checkRaces(context: StateContext, writer: Survey): Promise<void> {
  const results: string[] = []
  // Each race is drawn up even after a finding, since the last two learn numbers that later checks watch.
  for (const drawUp of [newRecords, oneRecord, fieldsOfOneRecord, changedRecords, tallies, keyedTallies]) {
    const race = await drawUp(context, writer)
    if (race && !results.includes('failed')) results.push(await checkRace(context, writer, race))
  }
  if (writer.views.length === 0 || results.includes('failed')) return
  await checkUniqueness(context, writer)
  if (!results.includes('held'))
    context.notChecked({
      skill: writer.skill.name,
      reason: 'not tried with writes at once: even in turn, its readers do not show them all',
    })
}
