import { createHash } from 'node:crypto'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { compare, PatternLearner, todayMasker } from './index.ts'

const uuid = (seed: unknown) =>
  createHash('md5')
    .update(String(seed))
    .digest('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
const learn = (...runs: unknown[]) => new PatternLearner().learn(runs)
const fits = (pattern: unknown, value: unknown) => compare(pattern, value).length === 0

describe('what differs between runs', () => {
  it.each([
    ['Saved note_a8f3k2x9 in 12 ms', 'Saved note_77qpd01z in 9 ms', 'Saved note_{id:1} in {number} ms'],
    ['已创建a8f3k2x9，共3条', '已创建77qpd01z，共3条', '已创建{id:1}，共3条'],
    ['at 2024-05-15T10:20:30.001Z', 'at 2024-05-15T10:20:30.007Z', 'at 2024-05-15T10:20:30{fraction}Z'],
    ['at 2024-05-15 10:20:30.', 'at 2024-05-15 10:20:33.', 'at {time}.'],
    ['好的，记下了：周三', '没问题，记下了：周三', '{text}，记下了：周三'],
    ['Tip: drink more water today', 'Tip: sleep today', 'Tip: {text} today'],
    [
      { took: 3, n: 1 },
      { took: 4, n: 1 },
      { took: { $varies: 'number' }, n: 1 },
    ],
    [['b', 'a'], ['a', 'b'], { $unordered: ['a', 'b'] }],
    [
      ['tea KQXWTZ', 'jam BNRVCD'],
      ['jam PLMHGF', 'tea SDYUEA'],
      { $unordered: ['jam {word}', 'tea {word}'] },
    ],
    [{ [uuid(1)]: 'x' }, { [uuid(2)]: 'x' }, { '{uuid:1}': 'x' }],
  ])('is masked in %j', (first, second, pattern) => {
    expect(learn(first, second)).toEqual(pattern)
    expect([first, second].map((value) => fits(pattern, value))).toEqual([true, true])
  })

  it('keeps its shape', () => {
    const pattern = learn(
      { id: uuid(1), took: 3, key: 'k_a8f3k2x9' },
      { id: uuid(2), took: 4, key: 'k_77qpd01z' },
    )
    const places = compare(pattern, { id: '7', took: '3', key: 'k_undefined' }).map(({ path }) => path[0])
    expect(places).toEqual(['id', 'took', 'key'])
  })

  it('says where an id must return', () => {
    const run = (seed: number, got = 0) => [uuid(seed), uuid(seed + 1), `Got ${uuid(seed + got)}.`]
    const pattern = learn(run(10), run(20))
    expect(fits(pattern, run(30))).toBe(true)
    expect(fits(pattern, run(30, 1))).toBe(false)
    expect(fits(pattern, [uuid(1), uuid(1), `Got ${uuid(1)}.`])).toBe(false)
  })

  it('always leaves a pattern that the runs fit', () => {
    const text = fc
      .array(fc.constantFrom('a', ' ', '12', '-', '.', 'x9f3k2', '{number}', '10:20', '"', '\\'))
      .map((parts) => parts.join(''))
    const value = fc.oneof(text, fc.array(text, { maxLength: 2 }), fc.jsonValue({ maxDepth: 2 }))
    fc.assert(
      fc.property(value, value, (a, b) => fits(learn(a, b), a) && fits(learn(a, b), b)),
      { seed: 1, numRuns: 2000 },
    )
  })
})

describe('the real date', () => {
  const [then, later] = [new Date('2027-01-02T18:30:11.500Z'), new Date('2028-11-23T04:05:06.007Z')]

  it.each<[string, (date: Date) => unknown]>([
    ['ISO', (date) => `at ${date.toISOString()}.`],
    ['a day', (date) => `notes/${date.toISOString().slice(0, 10)}.md`],
    ['HTTP', (date) => date.toUTCString()],
    ['American', (date) => date.toLocaleString('en-US', { timeZone: 'UTC' })],
    ['Chinese', (date) => date.toLocaleDateString('zh-CN', { timeZone: 'UTC', dateStyle: 'long' })],
    ['a minute', (date) => `It is ${date.toISOString().slice(11, 16)}`],
    ['seconds', (date) => ({ at: Math.floor(+date / 1000) })],
  ])('is masked as %s', (_, write) => {
    expect(fits(todayMasker(false, +then)(write(then), ''), write(later))).toBe(true)
  })

  it('stays where it was sent, and other dates stay', () => {
    expect(todayMasker(false, +then)('2027-01-02 to 2027-03-04', '2027-01-02')).toBe(
      '2027-01-02 to 2027-03-04',
    )
  })
})
