import { GateError } from '../core/errors.ts'
import type { Finding } from '../core/finding.ts'
import type { Report } from '../core/report.ts'

/** The finding with this id, or all those with this cause. */
function findingsWithId({ findings }: Report, id: string): Finding[] {
  const found = findings.filter((known) => [known.id, known.cause].includes(id.toLowerCase()))
  if (found.length === 0) throw new GateError(`The last report has no finding ${id}, and no such cause.`)
  return found
}

export function findingWithId(report: Report, id: string): Finding {
  return findingsWithId(report, id)[0]!
}

/** The findings with these ids or causes, or all of them when none is named. */
export function chooseFindings(report: Report, ids: readonly string[]): Finding[] {
  return ids.length === 0 ? report.findings : [...new Set(ids.flatMap((id) => findingsWithId(report, id)))]
}
