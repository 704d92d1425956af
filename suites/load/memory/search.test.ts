import { expect, test } from 'vitest'
import type { Task } from '../mix/task.ts'
import { gauges } from './reading.ts'
import { findLeaks } from './search.ts'
import type { Meter } from './window.ts'

/** Each skill keeps `bytes` for each of its first `capacity` calls, and was asked to store `stored` of them. */
type Keeping = { bytes: number; capacity?: number; stored?: number }

async function leaksOf(skills: Record<string, Keeping>) {
  const called = new Map<string, number>()
  const tasks = Object.entries(skills).map(
    ([name, { stored }]) => ({ skills: [name], writes: !!stored }) as Task,
  )
  const meter: Meter = {
    gauge: gauges[0]!,
    async measure(group, calls) {
      const window = { calls, grownBytes: 0, storedBytes: 0 }
      for (const [name] of group.map((task) => task.skills as [string])) {
        const { bytes, capacity = Infinity, stored = 0 } = skills[name]!
        const before = called.get(name) ?? 0
        const after = before + calls / group.length
        called.set(name, after)
        window.grownBytes += bytes * (Math.min(after, capacity) - Math.min(before, capacity))
        window.storedBytes += stored * (after - before)
      }
      return window
    },
  }
  return (await findLeaks(meter, tasks, 60_000)).map((leak) => leak.skills.join())
}

const clean = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`clean${at}`, { bytes: 0 }]))

test('a leak is told from a cache that is still filling and from a store', async () => {
  const skills = {
    cache: { bytes: 1000, capacity: 100_000 },
    store: { bytes: 400, stored: 800 },
    leak: { bytes: 100 },
  }
  expect(await leaksOf({ ...skills, ...clean(3) })).toEqual(['leak'])
})

test('a leak is not laid on the only other skill, whose cache is filling', async () => {
  expect(await leaksOf({ cache: { bytes: 100, capacity: 20_000 }, leak: { bytes: 1024 } })).toEqual(['leak'])
})

test('a leak beside a store is found', async () => {
  expect(await leaksOf({ store: { bytes: 1300, stored: 800 }, ...clean(1) })).toEqual(['store'])
})

test('one leaking skill is found among many', async () => {
  expect(await leaksOf({ ...clean(200), leak: { bytes: 1024 } })).toEqual(['leak'])
})

test('a leak in all skills is one leak', async () => {
  expect(await leaksOf({ a: { bytes: 1024 }, b: { bytes: 1024 }, c: { bytes: 1024 } })).toEqual(['a,b,c'])
})
