import type { Survey } from '../../../harness/pairs/index.ts'
import type { Study } from '../study.ts'
import { changedRecords } from './effects.ts'
import { newRecords, oneRecord } from './markers.ts'
import { race } from './race.ts'
import { tallies } from './tallies.ts'

/** Writes that all survive one after another must all survive when they are sent at once. */
export async function checkRaces(study: Study, writer: Survey): Promise<void> {
  const experiments = []
  for (const design of [newRecords, oneRecord, changedRecords, tallies])
    experiments.push(await design(study, writer))
  for (const experiment of experiments) {
    if (experiment && (await race(study, writer, experiment)) === 'reported') return
  }
}
