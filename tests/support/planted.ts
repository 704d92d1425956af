import { expect } from 'vitest'
import { codesOf, skillgate } from './gate.ts'

/** Gates one way of offering the planted library of fixtures/adapters, and expects its defects and no other. */
export async function expectPlantedDefects(target: string, flags: string[] = [], env = {}) {
  const { report } = await skillgate(
    [
      'run',
      target,
      ...'--suite contract,arguments --allow * --runs 5 --seed 1 --env SERVICE_TOKEN=k3y-0f-the-service'.split(
        ' ',
      ),
      ...flags,
    ],
    { env },
  )
  expect(report.problems).toEqual([])
  expect(codesOf(report)).toEqual([
    'describe_colour corrupt-result',
    'find_largest raw-error',
    'get_floor crash',
    'show_settings secret-leak',
  ])
}
