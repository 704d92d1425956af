import { normalize } from 'node:path'
import { z } from 'zod'
import type { Finding } from '../core/finding.ts'
import type { Report } from '../core/report.ts'
import { groupBy } from '../evidence/groups.ts'
import { formatVersion, readStored } from '../system/stored.ts'
import { rawErrorKind } from './incidents.ts'
import { findingId } from './recorder.ts'

const call = z.looseObject({ skill: z.string(), args: z.unknown().optional() })

const acceptance = z.strictObject({
  id: z.string(),
  library: z
    .string()
    .optional()
    .describe('The only library that it holds for: its name, or else its target.'),
  suite: z.string().optional(),
  code: z.string().optional(),
  skill: z.string().optional(),
  severity: z.enum(['error', 'warning']).optional().describe('An accepted warning excuses no error.'),
  signature: z
    .string()
    .optional()
    .describe('Which raw error it is. Another in the same field is not excused.'),
  reason: z.string().trim().min(1),
  expires: z.iso.date().optional().describe('The last day, in UTC, on which it is accepted.'),
  reproduction: z
    .strictObject({
      input: z.unknown().optional(),
      before: z.array(call).optional(),
      together: z.array(call).optional(),
    })
    .optional()
    .describe('What showed the defect. The entry is stale once this has run and passed.'),
})

export const acceptedFileSchema = z.strictObject({
  $schema: z.string().optional(),
  formatVersion: z.literal(formatVersion),
  accepted: z.array(acceptance),
})

export type Acceptance = z.output<typeof acceptance>

type Subject = Pick<Report, 'library' | 'target'>

export async function readAccepted(file: string): Promise<Acceptance[]> {
  const stored = await readStored(file, acceptedFileSchema, 'mend it by hand')
  return stored?.accepted ?? []
}

export function libraryOf({ library, target }: Subject): string {
  return library?.name ?? target
}

/** The entries that hold for this library. */
export function entriesFor({ library, target }: Subject, accepted: readonly Acceptance[]): Acceptance[] {
  return accepted.filter(
    (entry) =>
      entry.library === undefined ||
      entry.library === library?.name ||
      normalize(`${entry.library}/`) === normalize(`${target}/`),
  )
}

export function hasExpired({ expires }: Pick<Acceptance, 'expires'>): boolean {
  return expires !== undefined && expires < new Date().toISOString().slice(0, 10)
}

/** Its id, and those that earlier releases gave the same defect. */
export function idsOf(finding: Finding): string[] {
  const former = (finding.formerPlaces ?? []).map((place) => findingId(finding.suite, { ...finding, place }))
  return [finding.id, ...former]
}

/** What tells a defect from others with its id: one field can give several raw errors. */
export function signatureOf({ code, observed = '' }: Finding): string | undefined {
  return code === 'raw-error' ? (rawErrorKind(observed) ?? 'other') : undefined
}

/** The entry for each finding, if it has one. */
export function entryFinder(own: readonly Acceptance[]): (finding: Finding) => Acceptance | undefined {
  const byId = groupBy(own, ({ id }) => id)
  const bySignature = groupBy(own, ({ signature }) => signature)
  return (finding) => {
    const signature = signatureOf(finding)
    const fits = (entry: Acceptance): boolean =>
      entry.signature === undefined || entry.signature === signature
    // An entry with a reproduction is too new to hold a former id.
    const former = idsOf(finding)
      .flatMap((id) => byId.get(id) ?? [])
      .filter((entry) => !entry.reproduction)
    // A skill's raw error is one finding, at whichever field shows it first.
    const moved = signature === undefined || signature === 'other' ? [] : (bySignature.get(signature) ?? [])
    return (
      [...(byId.get(finding.id) ?? []), ...former].find(fits) ??
      moved.find(({ suite, skill }) => suite === finding.suite && skill === finding.skill)
    )
  }
}

export function isGraverThan({ severity }: Finding, entry: Acceptance): boolean {
  return severity === 'error' && entry.severity === 'warning'
}

export function markAccepted(findings: readonly Finding[], own: readonly Acceptance[]): Finding[] {
  const entryOf = entryFinder(own.filter((entry) => !hasExpired(entry)))
  return findings.map((finding) => {
    const entry = entryOf(finding)
    return entry && !isGraverThan(finding, entry)
      ? { ...finding, accepted: { reason: entry.reason, expires: entry.expires } }
      : finding
  })
}

export function unmatched(findings: readonly Finding[], own: readonly Acceptance[]): Acceptance[] {
  const matched = new Set(findings.map(entryFinder(own)))
  return own.filter((entry) => !matched.has(entry))
}

/** Entries whose reproduction ran and passed. One shard sees too little to tell. */
export function staleEntries(report: Report, accepted: readonly Acceptance[]): Acceptance[] {
  const fixed = new Set(report.shard ? [] : report.suites.flatMap((suite) => suite.fixed ?? []))
  return unmatched(report.findings, entriesFor(report, accepted)).filter(({ id }) => fixed.has(id))
}

/** What the reader should know about the accepted-findings file. */
export function acceptanceNotes(report: Report, accepted: readonly Acceptance[]): string[] {
  const label = ({ id, code, skill }: Acceptance): string => [id, code, skill].filter(Boolean).join(' ')
  const own = entriesFor(report, accepted)
  const open = report.findings.filter((finding) => !finding.accepted)
  const entriesOfOpen = (among: readonly Acceptance[]): Acceptance[] => [
    ...new Set(open.map(entryFinder(among)).filter((entry) => entry !== undefined)),
  ]
  const stale = staleEntries(report, accepted)
  const ran = new Set(report.suites.filter(({ status }) => status !== 'skipped').map(({ name }) => name))
  const unproven = unmatched(report.findings, own).filter(
    (entry) => !report.shard && ran.has(entry.suite ?? '') && !stale.includes(entry),
  )
  return [
    ...entriesOfOpen(own).map((entry) =>
      hasExpired(entry)
        ? `The acceptance of ${label(entry)} expired on ${entry.expires}.`
        : `${label(entry)} was accepted as a warning, and is now an error.`,
    ),
    ...entriesOfOpen(accepted.filter((entry) => !own.includes(entry))).map(
      (entry) => `${label(entry)} is accepted in ${entry.library}, and this library is ${libraryOf(report)}.`,
    ),
    ...stale.map(
      (entry) => `The accepted finding ${label(entry)} is stale: it is fixed. "skillgate accept" removes it.`,
    ),
    ...unproven.map(
      (entry) =>
        `The accepted finding ${label(entry)} was not seen, but is not shown to be fixed, so it stays. If it is, delete its entry.`,
    ),
  ]
}
