import { z } from 'zod'
import type { Finding } from '../core/finding.ts'
import type { Report } from '../core/report.ts'
import { formatVersion, readStored } from '../system/stored.ts'

const acceptance = z.strictObject({
  id: z.string(),
  library: z.string().optional().describe('Only a run of this library can show the entry to be stale.'),
  suite: z.string().optional(),
  code: z.string().optional(),
  skill: z.string().optional(),
  reason: z.string().trim().min(1),
  expires: z.iso.date().optional().describe('The last day, in UTC, on which it is accepted.'),
})

export const acceptedFileSchema = z.strictObject({
  $schema: z.string().optional(),
  formatVersion: z.literal(formatVersion),
  accepted: z.array(acceptance),
})

export type Acceptance = z.output<typeof acceptance>

export async function readAccepted(file: string): Promise<Acceptance[]> {
  const stored = await readStored(file, acceptedFileSchema, 'mend it by hand')
  return stored?.accepted ?? []
}

export function libraryOf({ library, target }: Report): string {
  return library?.name ?? target
}

export function hasExpired({ expires }: Pick<Acceptance, 'expires'>): boolean {
  return expires !== undefined && expires < new Date().toISOString().slice(0, 10)
}

export function markAccepted(findings: readonly Finding[], accepted: readonly Acceptance[]): Finding[] {
  const inForce = new Map(accepted.filter((entry) => !hasExpired(entry)).map((entry) => [entry.id, entry]))
  return findings.map((finding) => {
    const entry = inForce.get(finding.id)
    return entry ? { ...finding, accepted: { reason: entry.reason, expires: entry.expires } } : finding
  })
}

/**
 * Entries whose finding did not appear, though its suite ran to the end and checked its skill. One shard sees too
 * little to tell.
 */
export function staleEntries(report: Report, accepted: readonly Acceptance[]): Acceptance[] {
  const { findings, suites, skills, shard } = report
  if (shard) return []
  const found = new Set(findings.map(({ id }) => id))
  const declared = new Set(skills.map(({ name }) => name))
  const own = accepted.filter(({ library }) => library === undefined || library === libraryOf(report))
  return own.filter(({ id, suite, skill }) => {
    const ran = suites.find(
      ({ name, status, reason }) => name === (suite ?? name) && status !== 'skipped' && !reason,
    )
    return (
      !found.has(id) &&
      ran &&
      (skill === undefined || !declared.has(skill) || Object.hasOwn(ran.skills, skill))
    )
  })
}

/** What the reader should know about the accepted-findings file. */
export function acceptanceNotes(report: Report, accepted: readonly Acceptance[]): string[] {
  const label = ({ id, code, skill }: Acceptance): string => [id, code, skill].filter(Boolean).join(' ')
  const expired = accepted.filter(
    (entry) => hasExpired(entry) && report.findings.some(({ id }) => id === entry.id),
  )
  return [
    ...expired.map((entry) => `The acceptance of ${label(entry)} expired on ${entry.expires}.`),
    ...staleEntries(report, accepted).map(
      (entry) =>
        `The accepted finding ${label(entry)} is stale: it was not found. "skillgate accept" removes it.`,
    ),
  ]
}
