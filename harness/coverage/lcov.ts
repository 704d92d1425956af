import type { CodePoint, CoverageTotals, CoveredFile, Decision } from '../core/coverage.ts'
import { totalsOf } from './map.ts'

function recordOf(source: CoveredFile): string[] {
  const { branches, lines } = totalsOf([source])!
  return [
    'TN:skillgate',
    `SF:${source.file.replace(/[\r\n]/g, ' ')}`,
    ...source.decisions.flatMap((decision, block) => {
      const wasReached = decision.branches.some(({ covered }) => covered)
      return decision.branches.map(
        ({ covered }, arm) => `BRDA:${decision.line},${block},${arm},${wasReached ? Number(covered) : '-'}`,
      )
    }),
    `BRF:${branches.total}`,
    `BRH:${branches.covered}`,
    ...source.lines.map(({ line, covered }) => `DA:${line},${Number(covered)}`),
    `LF:${lines.total}`,
    `LH:${lines.covered}`,
    'end_of_record',
  ]
}

/** A tracefile as geninfo(1) describes it. A count is 1 for whatever ran, however often. */
export function renderLcov(files: readonly CoveredFile[]): string {
  return `${files.flatMap(recordOf).join('\n')}\n`
}

/** One tracefile from those that the shards of a run wrote. `undefined` when none measured any code. */
export function mergeLcov(texts: readonly string[]): { lcov: string; totals: CoverageTotals } | undefined {
  const sources = new Map<string, { lines: CodePoint[]; decisions: Decision[] }>()
  const note = (points: CodePoint[], at: number, line: number, count = ''): void => {
    const point = (points[at] ??= { id: '', line, covered: false })
    point.covered ||= Number(count) > 0
  }
  for (const record of texts.flatMap((text) => text.split(/^end_of_record/m))) {
    const file = /^SF:(.*)/m.exec(record)?.[1]
    if (file === undefined) continue
    const source = sources.get(file) ?? { lines: [], decisions: [] }
    sources.set(file, source)
    for (const [, line, count] of record.matchAll(/^DA:(\d+),(\d+)/gm))
      note(source.lines, Number(line), Number(line), count)
    for (const [, line, block, arm, count] of record.matchAll(/^BRDA:(\d+),(\d+),(\d+),(\S+)/gm)) {
      const clues = { names: [], constants: [], patterns: [] }
      const decision = (source.decisions[Number(block)] ??= { file, line: Number(line), branches: [], clues })
      note(decision.branches, Number(arm), Number(line), count)
    }
  }
  const files = [...sources.keys()].sort().map((file) => {
    const { lines, decisions } = sources.get(file)!
    return { file, lines: lines.filter(Boolean), decisions: decisions.filter(Boolean) }
  })
  const totals = totalsOf(files)
  return totals && { totals, lcov: renderLcov(files) }
}
