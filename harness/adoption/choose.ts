import { GateError } from '../core/errors.ts'
import type { Finding } from '../core/finding.ts'
import type { Report } from '../core/report.ts'

/** The findings with these ids, or all of them when none is named. */
export function chooseFindings({ findings }: Report, ids: readonly string[]): Finding[] {
  if (ids.length === 0) return findings
  return ids.map((id) => {
    const finding = findings.find((known) => known.id === id.toLowerCase())
    if (!finding) throw new GateError(`The last report has no finding ${id}.`)
    return finding
  })
}
