import { describe, expect, it } from 'vitest'
import type { Call, Outcome } from '../core/call.ts'
import type { Sequence } from '../core/sequence.ts'
import * as sequences from './index.ts'

const ok = (value: unknown): Outcome => ({ kind: 'ok', text: JSON.stringify(value), value })

function store(prefix: string) {
  const notes = new Map<string, string>()
  return {
    async call({ skill, args }: Call): Promise<Outcome> {
      const { id = '', text = '' } = args as Record<string, string>
      if (skill === 'add')
        return ok(`Saved "${text}" as ${[...notes.set(prefix + notes.size, text).keys()].at(-1)}.`)
      return notes.has(id) ? ok({ text: notes.get(id) }) : { kind: 'refused', text: 'no', value: 'no' }
    },
  }
}

const calls: Sequence = [
  { skill: 'add', args: { text: 'one' } },
  { skill: 'add', args: { text: 'two' } },
  { skill: 'add', args: { text: 'three' } },
  { skill: 'get', args: { id: 'old-1' } },
]
const linked = async () => sequences.sequenceOf(await sequences.runSequence(store('old-'), calls))

describe('a value in an answer', () => {
  it.each([
    ['Created note 12.', '12', 'Created note 345.', '345'],
    ['已创建笔记ab12，共3条', 'ab12', '已创建笔记zz9，共4条', 'zz9'],
    ['ID: a1\nID: b2\nID: c3', 'b2', 'ID: x\nID: yy\nID: z', 'yy'],
    ['9f3 7c1', '7c1', '11aa 22bb', '22bb'],
    ['7c1 saved', '7c1', '88 saved', '88'],
    ['{"items":[{"id":7}]}', 7, '{"items":[{"id":8}]}', 8],
  ])('is found again in %j', (first, value, second, expected) => {
    expect(sequences.valueIn(ok(second), sequences.locate(ok(first), value)!)).toBe(expected)
  })

  it('is not found inside a longer word', () => {
    expect(sequences.locate(ok('Found 10 notes'), 1)).toBeUndefined()
  })
})

describe('a sequence', () => {
  it('follows ids that come out otherwise', async () => {
    const results = await sequences.runSequence(store('new-'), await linked())
    expect(results.at(-1)).toEqual({
      call: { skill: 'get', args: { id: 'new-1' } },
      outcome: ok({ text: 'two' }),
    })
  })

  it('keeps its references when steps come and go', async () => {
    const sequence = await linked()
    const longer = sequences.concatSequences(calls, sequence)
    expect(sequences.stepsNeededBy(longer, 7)).toEqual([5, 7])
    expect(sequences.pickSteps(sequence, [0, 3])[1]).toEqual(calls[3])
  })

  it('sends a parallel group at once', async () => {
    const groups: number[] = []
    const callAtOnce = async (group: readonly Call[]) => (groups.push(group.length), group.map(() => ok(1)))
    const sequence = calls.map((step, index) => (index > 1 ? { ...step, parallel: true as const } : step))
    await sequences.runSequence({ ...store(''), callAtOnce }, sequence)
    await sequences.runSequence({ ...store(''), callAtOnce }, sequences.pickSteps(sequence, [0, 2, 3]))
    expect(groups).toEqual([3, 2])
  })

  it('shrinks to the steps that the failure needs', async () => {
    const run = (sequence: Sequence) => sequences.runSequence(store('new-'), sequence)
    const fails: sequences.Fails = (results) => results.at(-1)!.outcome.text.includes('two')
    const confirmed = await sequences.confirmSequence(run, await linked(), fails)
    const { sequence, results } = await sequences.shrinkSequence(run, confirmed!, fails)
    expect(sequences.evidenceOf(sequence, results)).toEqual({
      skill: 'get',
      input: { id: 'new-0' },
      reproduction: { before: [{ ...calls[1], yields: [{ key: 'id', value: 'new-0', path: [] }] }] },
    })
  })
})
