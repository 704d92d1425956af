import { expect, it, vi } from 'vitest'
import { announces } from '../../harness/inference/announcements.ts'
import { losesData } from '../../harness/lexicon/descriptions.ts'
import { bookkeeping } from '../../harness/lexicon/ignore-rules.ts'
import { outcomeOfResult } from '../../harness/oracle/refusals.ts'
import { changeBetween, risesIn, watch } from './changes.ts'

it('drops a read that goes on changing by itself, and keeps one that changed once', async () => {
  const answers = { draw: [...'aaabbbbab'], list: [...'aaab'] }
  const next = ({ skill }) => outcomeOfResult(answers[skill].shift() ?? 'b')
  const context = { notChecked: vi.fn(), library: { callEach: async (calls) => calls.map(next) } }
  const reads = Object.keys(answers).map((skill) => ({ skill, args: {} }))
  const changed = await watch({ context, isPatient: true }, reads)
  expect(await changed()).toMatchObject({ reader: 'list' })
  expect(new Set(context.notChecked.mock.calls.map(([{ skill }]) => skill))).toEqual(new Set(['draw']))
})

it.each([
  ['another order', [{ n: 1 }, { n: 2 }], [{ n: 2 }, { n: 1 }], undefined],
  ['a new timestamp', { n: 1 }, { n: 1, seen: '2020-01-02T03:04:05Z' }, undefined],
  ['a new item', { tags: ['a'] }, { tags: ['b', 'a'] }, { went: [], came: ['tags[]: b'] }],
  ['a line of prose', '标题\n状态：未读', '标题\n状态：已读', { went: ['状态：未读'], came: ['状态：已读'] }],
  ['a line that is a name of JavaScript', 'a', 'a\nconstructor', { went: [], came: ['constructor'] }],
])('reads %s', (_, before, after, change) =>
  expect(changeBetween(before, after, bookkeeping)).toEqual(change),
)

it.each([
  [
    ['n: 9', 'n: 0'],
    ['n: 10', 'n: 1'],
    [1, 1],
  ],
  [['Seen 2 times in 2027'], ['Seen 5 times in 2027'], [3]],
  [['n: 2'], ['n: 1'], []],
  [['n: 1'], ['n: 1.5'], []],
  [['n: 1'], ['n: 2', 'tag: a'], []],
  [['id: r1'], ['id: r2'], []],
])('finds the rises from %j to %j', (went, came, rises) => expect(risesIn({ went, came })).toEqual(rises))

it.each([
  ['Changing the country clears the region.', true],
  ['The region is not cleared.', false],
  ['Pass an empty region to clear it.', false],
  ['Sets the region. Clears the cache.', false],
])('reads %j for an announced loss', (description, isAnnounced) =>
  expect(announces([description], /region/, losesData)).toBe(isAnnounced),
)
