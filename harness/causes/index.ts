import { existsSync, realpathSync, statSync } from 'node:fs'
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

/** The skill, or the function that the parser suite called. */
const subjectOf = ({ skill, suite, message }: Finding): string | undefined =>
  skill ?? (suite === 'parser' ? /(\w+)\(\)/.exec(message)?.[1] : undefined)

/** A library may put it before all its names as it registers them. */
function commonPrefix(names: readonly string[]): string | undefined {
  const prefix = /^[^_.-]+[_.-]/.exec(names[1] ?? '')?.[0]
  return prefix && names.every((name) => name.startsWith(prefix)) ? prefix : undefined
}

/** The defect is in what was said, or in the check beside it. */
const isAboutMessage = ({ suite, code }: Finding): boolean =>
  suite === 'errors' || ['stdout-noise', 'failure-as-success', 'undeclared-constraint'].includes(code)

const realPathOf = (path: string): string | undefined => (existsSync(path) ? realpathSync(path) : undefined)
const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile()

function once<Value>(make: () => Value): () => Value {
  let made: Value | undefined
  return () => (made ??= make())
}

/** The target's own file or folder; for a command, the script that it runs. */
function entryOf({ target }: Settings, root: string): string | undefined {
  if (target === undefined) return undefined
  if (typeof target === 'string')
    return isUrl(target) ? undefined : realPathOf(resolve(root, splitExport(target).path))
  return target.command
    .map((word) => realPathOf(resolve(root, target.cwd ?? '.', word)))
    .find((path) => path !== undefined && sourceFile.test(path))
}

/** Gives each finding its cause, and to one that has no line yet, that of its message, its skill or else the library's first. */
export function attribute(findings: Finding[], settings: Settings, coverage: RunCoverage | undefined): void {
  const measured = filesOfRun(settings)
  for (const finding of findings) finding.cause = causeOf(finding)
  const root = realpathSync(settings.root)
  const entry = entryOf(settings, root)
  const entryFile = entry && isFile(entry) ? entry : undefined
  const ran = measured.map((file) => resolve(root, file)).filter(isFile)
  const loaded = once(() => new SourceIndex(root, [...ran, ...(entryFile ? [entryFile] : [])]))
  const written = once(() => {
    const files = [...projectFiles(entry && !entryFile ? entry : root)]
    return new SourceIndex(root, files.filter((file) => sourceFile.test(file)).slice(0, maxFiles))
  })
  const worded = findings.filter(
    (finding) => !finding.location && finding.observed && isAboutMessage(finding),
  )

  const locateIn = (index: () => SourceIndex, anyMention: boolean, prefix = ''): void => {
    const open = findings.filter((finding) => !finding.location && subjectOf(finding))
    const nameOf = (finding: Finding): string => subjectOf(finding)!.slice(prefix.length)
    for (const [purpose, own] of groupBy(open, purposeOf)) {
      const found = index().find(new Set(own.map(nameOf)), purpose, anyMention)
      for (const finding of own) finding.location = found.get(nameOf(finding))
    }
  }
  locateIn(loaded, false)
  const prefix = commonPrefix([...(coverage?.skills.keys() ?? [])])
  if (prefix) locateIn(loaded, false, prefix)
  for (const finding of findings) finding.location ??= coverage?.skills.get(finding.skill ?? '')?.location
  locateIn(loaded, true)
  locateIn(written, false)
  for (const finding of worded)
    finding.location =
      (ran.length > 0 ? loaded : written)().findMessage(finding.observed!, finding.location) ??
      finding.location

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
