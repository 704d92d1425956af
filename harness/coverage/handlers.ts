import type { CodePoint, CoveredFile, HandlerCoverage } from '../core/coverage.ts'
import { groupBy } from '../evidence/groups.ts'

/**
 * Each skill's share of the code. One function may hold every handler, so a line that never ran goes to the skills
 * that ran the last line before it.
 */
export function handlersIn(
  files: readonly CoveredFile[],
  ranBySkill: ReadonlyMap<string, ReadonlySet<string>>,
): Map<string, HandlerCoverage> {
  const handlers = new Map<string, HandlerCoverage>()
  const runners = new Map<string, HandlerCoverage[]>()
  for (const [skill, ran] of ranBySkill) {
    const handler: HandlerCoverage = { branches: { covered: 0, total: 0 }, neverRun: [] }
    if (ran.size > 0) handlers.set(skill, handler)
    for (const id of ran) (runners.get(id) ?? runners.set(id, []).get(id)!).push(handler)
  }
  const runnersOf = (points: readonly CodePoint[]): HandlerCoverage[] => [
    ...new Set(points.flatMap(({ id }) => runners.get(id) ?? [])),
  ]

  for (const { file, lines, decisions } of files) {
    const branches = decisions.flatMap((decision) => decision.branches)
    for (const { id, line } of lines) {
      const [only, other] = runners.get(id) ?? []
      if (only && !other) only.location ??= { file, line }
    }
    const points = [...lines, ...branches].sort((one, other) => one.line - other.line)
    for (const routine of groupBy(points, (point) => point.routine).values()) {
      let owners: HandlerCoverage[] = []
      let stretch: HandlerCoverage['neverRun'][number] | undefined
      for (const point of routine) {
        const { line, covered, decision } = point
        const direct = runnersOf(decision?.branches ?? [point])
        if (decision) {
          for (const { branches: tally } of direct.length > 0 ? direct : owners) {
            tally.total++
            tally.covered += Number(covered)
          }
        } else if (covered) {
          if (direct.length > 0) owners = direct
          stretch = undefined
        } else if (stretch) stretch.to = line
        else {
          stretch = { file, from: line, to: line }
          for (const owner of owners) owner.neverRun.push(stretch)
        }
      }
    }
  }
  return handlers
}
