import { expect, it } from 'vitest'
import { Budget } from './budget.ts'

it('gives discovery half of the time, a writer a fifth, and names what it leaves out', async () => {
  let now = 0
  const budget = new Budget(100, () => now)
  const done = []
  const spend = (skill, what, ms) =>
    budget.spend(skill, what, async () => {
      now += ms
      done.push(`${skill} ${what}`)
    })
  expect(budget.mayDiscover('slow')).toBe(true)
  now = 50
  expect(budget.mayDiscover('late')).toBe(false)
  await spend('slow', 'races', 20)
  await spend('quick', 'races', 1)
  await spend('slow', 'claims', 1)
  await spend('quick', 'claims', 1)
  now = 100
  await spend('slow', 'text', 1)
  await spend('quick', 'text', 1)
  expect(done).toEqual(['slow races', 'quick races', 'quick claims'])
  expect(budget.gaps()).toEqual([
    { skill: 'late', reason: expect.stringContaining('for pairs;') },
    { skill: 'slow', reason: expect.stringContaining('for claims, text;') },
    { skill: 'quick', reason: expect.stringContaining('for text;') },
  ])
})
