import type { CoveredFile } from '../core/coverage.ts'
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
