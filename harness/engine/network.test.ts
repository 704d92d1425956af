import { expect, test } from 'vitest'
import { NetworkGate } from './network.ts'

const host = 'api.rates.invalid'

/** Makes calls that each try to connect to an allowed host, and counts those for which the guard was open. */
function reached(calls, { hostBudget = 0, kind = 'read', disposable = [] }) {
  const instruments = { guard() {}, takeConnections: () => [{ host, allowed: true }] }
  const boundary = { takeConnections: () => [], disposables: { addresses: disposable } }
  const gate = new NetworkGate(instruments, boundary, { allowHosts: [host], hostBudget }, new Map())
  let count = 0
  for (let left = calls; left > 0;) {
    const open = gate.grant('convert', kind)
    count += Number(open)
    if (gate.passage('convert', open, kind).kind !== 'retry') left--
  }
  return count
}

test('no generated call reaches an allowed host, not even the first', () => {
  expect(reached(100, {})).toBe(0)
})

test('a budget lets that many through', () => {
  expect(reached(100, { hostBudget: 3 })).toBe(3)
})

test('a budget is for reads, and for writes to a host that is disposable', () => {
  expect(reached(100, { hostBudget: 3, kind: 'write' })).toBe(0)
  expect(reached(100, { hostBudget: 3, kind: 'write', disposable: [{ host, port: 443 }] })).toBe(3)
})

test('cases reach it, but cannot flood it', () => {
  expect(reached(5, { kind: 'case' })).toBe(5)
  expect(reached(1000, { kind: 'case' })).toBe(25)
})
