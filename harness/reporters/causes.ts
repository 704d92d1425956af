import { failsGate, type Finding } from '../core/finding.ts'
import type { Report } from '../core/report.ts'
import { groupBy } from '../evidence/groups.ts'
import { harmRankOf } from './harm.ts'

/** Findings that one fix would cure. */
export interface Cause {
  /** What `accept` and `explain` take for all of them. */
  id: string
  /** The one that is shown for all. */
  lead: Finding
  findings: Finding[]
  skills: string[]
}

const worstFirst = (one: Finding, other: Finding): number =>
  Number(other.severity === 'error') - Number(one.severity === 'error') || harmRankOf(one) - harmRankOf(other)

/** A finding with a long input or set-up would make its cause look far-fetched. */
const isLong = ({ input, reproduction }: Finding): number =>
  Number(JSON.stringify([input, reproduction]).length > 120)

/** In a report of the first release, each finding is a cause of its own. */
export const causeIdOf = ({ cause, id }: Finding): string => cause ?? id

/** The worst first, and among equals the one that touches most skills. */
export function causesOf(all: readonly Finding[]): Cause[] {
  const sorted = all.toSorted((one, other) => worstFirst(one, other) || isLong(one) - isLong(other))
  return Array.from(groupBy(sorted, causeIdOf), ([id, findings]) => ({
    id,
    lead: findings[0]!,
    findings,
    skills: [...new Set(findings.flatMap(({ skill }) => skill ?? []))],
  })).sort((one, other) => worstFirst(one.lead, other.lead) || other.skills.length - one.skills.length)
}

export function causesByStanding({
  findings,
  strict,
}: Report): Record<'failing' | 'warnings' | 'accepted', Cause[]> {
  const open = causesOf(findings.filter(({ accepted }) => !accepted))
  return {
    failing: open.filter(({ lead }) => failsGate(lead, strict)),
    warnings: open.filter(({ lead }) => !failsGate(lead, strict)),
    accepted: causesOf(findings.filter(({ accepted }) => accepted)),
  }
}

/** The id to pass on: a finding's own, unless there are more. */
export function handleOf({ id, lead, findings }: Cause): string {
  return findings.length > 1 ? id : lead.id
}
