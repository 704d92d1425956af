import { realpathSync, statSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import type { Finding } from '../core/finding.ts'
import type { Settings } from '../core/settings/index.ts'
import { filesOfRun, type RunCoverage } from '../coverage/index.ts'
import { groupBy } from '../evidence/groups.ts'
import { projectFiles } from '../system/project-files.ts'
import { isUrl, splitExport } from '../system/target.ts'
import { SourceIndex, type Purpose } from './declarations.ts'
import { causeOf } from './grouping.ts'

export { findThrowSites } from './throw-sites.ts'

const sourceFile = /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|php|swift|json|ya?ml)$|\/SKILL\.md$/
const maxFiles = 1000

const purposeOf = ({ suite }: Finding): Purpose =>
  suite === 'contract' || suite === 'drift' || suite === 'selection' ? 'declaration' : 'handler'

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path)
  } catch {
    return undefined
  }
}

const isFile = (path: string): boolean => realPathOf(path) !== undefined && statSync(path).isFile()

/** The target's own file or folder; for a command, the script that it runs. */
function entryOf({ target }: Settings, root: string): string | undefined {
  if (target === undefined) return undefined
  if (typeof target === 'string')
    return isUrl(target) ? undefined : realPathOf(resolve(root, splitExport(target).path))
  return target.command
    .map((word) => realPathOf(resolve(root, target.cwd ?? '.', word)))
    .find((path) => path !== undefined && sourceFile.test(path))
}

/** Gives each finding its cause, and to one that has no line yet, that of its skill or else the library's first. */
export function attribute(findings: Finding[], settings: Settings, coverage: RunCoverage | undefined): void {
  const measured = filesOfRun(settings)
  for (const finding of findings) finding.cause = causeOf(finding)
  const root = realpathSync(settings.root)
  const entry = entryOf(settings, root)
  const entryFile = entry && isFile(entry) ? entry : undefined
  const loaded = [
    ...new Set([
      ...measured.map((file) => resolve(root, file)).filter(isFile),
      ...(entryFile ? [entryFile] : []),
    ]),
  ]
  const written = (): string[] =>
    [...projectFiles(entry && !entryFile ? entry : root)]
      .filter((file) => sourceFile.test(file))
      .slice(0, maxFiles)

  const locateIn = (files: () => string[], anyMention: boolean): void => {
    const open = findings.filter(({ location, skill }) => !location && skill !== undefined)
    if (open.length === 0) return
    const index = new SourceIndex(root, files())
    for (const purpose of ['declaration', 'handler'] as const) {
      const own = open.filter((finding) => purposeOf(finding) === purpose)
      const found = index.find(new Set(own.map(({ skill }) => skill!)), purpose, anyMention)
      for (const finding of own) finding.location = found.get(finding.skill!)
    }
  }
  locateIn(() => loaded, false)
  for (const finding of findings) finding.location ??= coverage?.skills.get(finding.skill ?? '')?.location
  locateIn(() => loaded, true)
  locateIn(written, false)

  const byFile = groupBy(
    findings.flatMap(({ location }) => location?.file ?? []),
    (file) => file,
  )
  const [busiest] = [...byFile.values()].sort((one, other) => other.length - one.length)
  const file = entryFile
    ? relative(root, entryFile)
    : (busiest?.[0] ?? measured.find((one) => isFile(resolve(root, one))))
  for (const finding of findings) if (file) finding.location ??= { file, line: 1 }
}
