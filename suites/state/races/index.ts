import type { Survey } from '../../../harness/inference/read-backs/index.ts'
import type { StateContext } from '../context.ts'
import { changedRecords } from './effects.ts'
import { newRecords, oneRecord } from './markers.ts'
import { race, type Result } from './race.ts'
import { keyedTallies, tallies } from './tallies.ts'
import { checkUniqueness } from './uniqueness.ts'

/** Writes that all survive one after another must all survive when they are sent at once. */
export async function checkRaces(context: StateContext, writer: Survey): Promise<void> {
  const results: Result[] = []
  // Each design is drawn up even after a finding, since the last two learn numbers that later checks watch.
  for (const design of [newRecords, oneRecord, changedRecords, tallies, keyedTallies]) {
    const experiment = await design(context, writer)
    if (experiment && !results.includes('reported')) results.push(await race(context, writer, experiment))
  }
  if (!results.includes('reported')) await checkUniqueness(context, writer)
  if (writer.views.length > 0 && results.every((result) => result === 'unfit')) {
    const reason = 'not tried with writes at once: even in turn, its readers do not show them all'
    context.notChecked({ skill: writer.skill.name, reason })
  }
}
