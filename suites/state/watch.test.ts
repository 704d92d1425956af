import { expect, it } from 'vitest'
import { outcomeOfResult } from '../../harness/oracle/refusals.ts'
import { announces } from '../../harness/inference/announcements.ts'
import { losesData } from '../../harness/lexicon/descriptions.ts'
import { risesBetween } from './counters.ts'
import { watch } from './watch.ts'

it('drops a read that goes on changing by itself, and keeps one that changed once', async () => {
  const answers = { draw: [...'aaabbbbab'], list: [...'aaab'] }
  const next = ({ skill }) => outcomeOfResult(answers[skill].shift() ?? 'b')
  const context = { unsteady: new Set(), library: { callEach: async (calls) => calls.map(next) } }
  const changed = await watch(
    context,
    [
      { skill: 'draw', args: {} },
      { skill: 'list', args: {} },
    ],
    'careful',
  )
  expect(await changed()).toMatchObject({ reader: 'list' })
  expect([...context.unsteady]).toEqual(['draw'])
})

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
])('finds the rises from %j to %j', (went, came, rises) => expect(risesBetween(went, came)).toEqual(rises))

it.each([
  ['Changing the country clears the region.', true],
  ['The region is not cleared.', false],
  ['Pass an empty region to clear it.', false],
  ['Sets the region. Clears the cache.', false],
])('reads %j for an announced loss', (description, isAnnounced) =>
  expect(announces([description], /region/, losesData)).toBe(isAnnounced),
)
