import { Session } from 'node:inspector/promises'
import { runInThisContext } from 'node:vm'
import { expect, it } from 'vitest'
import { handlersIn } from './handlers.ts'
import { mergeLcov, renderLcov } from './lcov.ts'
import { CoverageMap, totalsOf } from './map.ts'

const source = `(name, n) => {
  if (name === 'add') {
    if (n > 9) {
      n = 9
      return n
    }
    return n + 1
  }
  return n ? 'some' : 'none'
}`

/** The map after these calls, from V8's own counts. */
async function measure(...calls: [string, number][]) {
  const session = new Session()
  session.connect()
  await session.post('Profiler.enable')
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true })
  const filename = `lib-${calls.flat().join('-')}.js`
  const handler = runInThisContext(source, { filename })
  const map = new CoverageMap('/project')
  for (const [name, n] of calls) {
    handler(name, n)
    const { result } = await session.post('Profiler.takePreciseCoverage')
    const { functions } = result.find(({ url }) => url === filename)!
    const ranges = functions.flatMap((one) =>
      one.ranges.flatMap((range) => [range.startOffset, range.endOffset, range.count]),
    )
    const hits = { id: 1, file: '/project/lib.js', version: '1', ranges }
    map.attribute(name, await map.record(hits, async () => ({ source })))
  }
  await session.post('Profiler.stopPreciseCoverage')
  session.disconnect()
  return map
}

it('gives lines that never ran to the skill that came nearest, in a function that all share', async () => {
  const map = await measure(['add', 1], ['count', 1])
  const handlers = handlersIn(map.files(), map.bySkill)
  expect(totalsOf(map.files())!.branches).toEqual({ covered: 4, total: 6 })
  expect(handlers.get('add')).toMatchObject({
    location: { line: 3 },
    neverRun: [{ file: 'lib.js', from: 4, to: 5 }],
  })
  expect(handlers.get('count')!.neverRun).toEqual([])
})

it('merges the tracefiles of shards into that of one run', async () => {
  const shards = [await measure(['add', 10]), await measure(['count', 0])]
  const whole = await measure(['add', 10], ['count', 0])
  expect(mergeLcov(shards.map((map) => renderLcov(map.files())))!.lcov).toBe(renderLcov(whole.files()))
})
