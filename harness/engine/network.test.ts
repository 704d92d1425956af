import { expect, test } from 'vitest'
import { NetworkGate } from './network.ts'

const host = 'api.rates.invalid'

/** Makes calls that each try to connect to an allowed host, and counts those for which the guard was open. */
function reached(calls, { hostBudget = 0, areCases = false }) {
  const instruments = { guard() {}, takeConnections: () => [{ host, allowed: true }] }
  const gate = new NetworkGate(instruments, { allowHosts: [host], hostBudget }, new Map())
  let count = 0
  for (let left = calls; left > 0;) {
    const open = gate.grant('convert', () => areCases)
    count += Number(open)
    if (gate.passage('convert', open).kind !== 'retry') left--
  }
  return count
}

test('no generated call reaches an allowed host, not even the first', () => {
  expect(reached(100, {})).toBe(0)
})

test('a budget lets that many through', () => {
  expect(reached(100, { hostBudget: 3 })).toBe(3)
})

test('cases reach it, but cannot flood it', () => {
  expect(reached(5, { areCases: true })).toBe(5)
  expect(reached(1000, { areCases: true })).toBe(25)
})
