import { existsSync } from 'node:fs'
import { z } from 'zod'
import { checked } from '../system/checked.ts'
import { GateError } from '../core/errors.ts'
import type { Finding } from '../core/finding.ts'
import { isObject } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import { readData } from '../system/files.ts'

const acceptance = z.strictObject({
  id: z.string(),
  suite: z.string().optional(),
  code: z.string().optional(),
  skill: z.string().optional(),
  reason: z.string().trim().min(1),
  expires: z.iso.date().optional().describe('The last day, in UTC, on which it is accepted.'),
})

export const acceptedFileSchema = z.strictObject({
  $schema: z.string().optional(),
  formatVersion: z.literal(1),
  accepted: z.array(acceptance),
})

export type Acceptance = z.output<typeof acceptance>

export async function readAccepted(file: string): Promise<Acceptance[]> {
  if (!existsSync(file)) return []
  const data = await readData(file)
  if (isObject(data) && Number(data.formatVersion) > 1) {
    throw new GateError(
      `${file} has format version ${data.formatVersion}, from a newer skillgate. Upgrade skillgate to read it.`,
    )
  }
  return checked(acceptedFileSchema, data, file).accepted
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

/** Entries whose finding did not appear, though its suite ran to the end and checked its skill. */
export function staleEntries(
  { findings, suites, skills }: Report,
  accepted: readonly Acceptance[],
): Acceptance[] {
  const found = new Set(findings.map(({ id }) => id))
  const declared = new Set(skills.map(({ name }) => name))
  return accepted.filter(({ id, suite, skill }) => {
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

/** What the reader should know about the accepted-findings file. One shard sees too little to call an entry stale. */
export function acceptanceNotes(report: Report, accepted: readonly Acceptance[]): string[] {
  const label = ({ id, code, skill }: Acceptance): string => [id, code, skill].filter(Boolean).join(' ')
  const expired = accepted.filter(
    (entry) => hasExpired(entry) && report.findings.some(({ id }) => id === entry.id),
  )
  return [
    ...expired.map((entry) => `The acceptance of ${label(entry)} expired on ${entry.expires}.`),
    ...(report.shard ? [] : staleEntries(report, accepted)).map(
      (entry) =>
        `The accepted finding ${label(entry)} is stale: it was not found. "skillgate accept" removes it.`,
    ),
  ]
}
