import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import type { PackageAudit, SkillPackage } from '../../../harness/core/package.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import type { Code, Draft } from '../codes.ts'
import { listed } from '../wording.ts'
import { agentsClaimedBy, providersOf } from './agents.ts'
import { checkInstructions } from './instructions.ts'
import { scanForKeys } from './keys-in-source.ts'
import { loadFailures, missingBridges } from './loading.ts'
import { manifestFaults, manifestMismatches } from './manifest.ts'
import { missingKeys } from './missing-keys.ts'
import { packageTable, type Audited } from './table.ts'

const keysOf = (audit: PackageAudit): string[] =>
  audit.kind === 'package' && audit.manifest.ok ? audit.manifest.value.requiredKeys : []

async function checkPackage(
  context: SuiteContext<Code>,
  audit: SkillPackage,
): Promise<Omit<Audited, 'audit'>> {
  const { label, manifest, skills } = audit
  const drafts = [
    ...manifestFaults(audit),
    ...loadFailures(audit),
    ...manifestMismatches(audit),
    ...missingBridges(audit, context.settings.requiredBridges),
  ]
  if (skills.ok)
    for await (const draft of missingKeys(context, label, skills.value, keysOf(audit))) drafts.push(draft)
  const unknown = agentsClaimedBy(audit).filter((agent) => providersOf(agent).length === 0)
  if (unknown.length > 0)
    context.notChecked({ reason: `${label}: skillgate does not know the schema rules of ${listed(unknown)}` })
  return { name: manifest.ok ? manifest.value.name : undefined, drafts }
}

function keysInSource(context: SuiteContext<Code>, audit: PackageAudit): Draft[] {
  const { drafts, unread } = scanForKeys(audit.folder, keysOf(audit))
  if (unread.length > 0)
    context.notChecked({ reason: `${audit.label}: no key was looked for in ${listed(unread)}` })
  return drafts
}

/** A finding about no one skill stands under its package's label. One about a skill says which package. */
function attribute(draft: Draft, { label }: PackageAudit): Draft {
  if (!draft.skill) return { ...draft, skill: label }
  return { ...draft, place: [label, draft.place].filter(Boolean).join(', ') }
}

/** A draft's own file starts at its package. What concerns no one skill is put on the file that describes the package. */
function locate(draft: Draft, audit: PackageAudit, root: string): Draft {
  if (draft.skill) return draft
  const described = audit.kind === 'package' ? join(audit.folder, 'manifest.json') : audit.file
  const file = draft.location ? join(audit.folder, draft.location.file) : described
  if (!existsSync(file)) return draft
  const location = { file: relative(root, file), line: draft.location?.line ?? 1 }
  return { ...draft, location, cause: JSON.stringify([audit.label, draft.place]) }
}

function addNameCollisions(audited: readonly Audited[]): void {
  const named = audited.filter(({ name }) => name)
  for (const twins of groupBy(named, ({ audit, name }) => `${audit.kind} ${name}`).values()) {
    if (twins.length < 2) continue
    const message = `${twins.length} packages have this name: ${listed(twins.map(({ audit }) => audit.label))}.`
    const hint = 'Rename or remove one of them. Installed together, one replaces the other.'
    for (const { name, drafts } of twins)
      drafts.push({ code: 'duplicate-name', skill: name, place: 'package name', message, hint })
  }
}

/** Audits the packages and SKILL.md folders of the target. `aboutSkills` is what the suite has found so far. */
export async function auditPackages(
  context: SuiteContext<Code>,
  packages: readonly PackageAudit[],
  aboutSkills: readonly Draft[],
): Promise<void> {
  const audited: Audited[] = []
  const scanned = new Set<string>()
  for (const audit of packages) {
    if (context.signal.aborted) return
    const { name, drafts } = await (audit.kind === 'package'
      ? checkPackage(context, audit)
      : checkInstructions(context, audit))
    if (!scanned.has(audit.folder)) drafts.push(...keysInSource(context, audit))
    scanned.add(audit.folder)
    audited.push({
      audit,
      name,
      drafts: drafts.map((draft) => attribute(locate(draft, audit, context.settings.root), audit)),
    })
    context.count(1)
  }
  addNameCollisions(audited)
  for (const draft of audited.flatMap(({ drafts }) => drafts)) context.report(draft)
  context.show(packageTable(audited, aboutSkills))
}
