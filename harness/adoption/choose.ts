import { GateError } from '../core/errors.ts'
import type { Finding } from '../core/finding.ts'
import type { Report } from '../core/report.ts'

export function findingWithId({ findings }: Report, id: string): Finding {
  const finding = findings.find((known) => known.id === id.toLowerCase())
  if (!finding) throw new GateError(`The last report has no finding ${id}.`)
  return finding
}

/** The findings with these ids, or all of them when none is named. */
export function chooseFindings(report: Report, ids: readonly string[]): Finding[] {
  return ids.length === 0 ? report.findings : ids.map((id) => findingWithId(report, id))
}
