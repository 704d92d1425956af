import { isDeepStrictEqual } from 'node:util'
import type { Call } from '../core/call.ts'
import type { Finding } from '../core/finding.ts'
import type { Report, SuiteReport, Verdict } from '../core/report.ts'
import { groupBy } from '../evidence/groups.ts'
import { clip, plural, preview } from '../evidence/text.ts'
import { causeIdOf, type Cause } from './causes.ts'
import { someOf } from './format.ts'

export const verdictWords: Record<Verdict, string> = {
  pass: 'Ship',
  fail: 'Do not ship',
  error: 'No verdict',
}

export const statusWords: Record<SuiteReport['status'], string> = {
  passed: 'passed',
  failed: 'failed',
  skipped: 'skipped',
  errored: 'could not finish',
}

export const wholeLibrary = 'the library'

export type Standing = 'error' | 'warning' | 'accepted'

export function standingOf({ accepted, severity }: Finding): Standing {
  return accepted ? 'accepted' : severity
}

export function byStanding(findings: readonly Finding[]): Record<Standing, Finding[]> {
  const groups = groupBy(findings, standingOf)
  return {
    error: groups.get('error') ?? [],
    warning: groups.get('warning') ?? [],
    accepted: groups.get('accepted') ?? [],
  }
}

/** "9 errors from 2 causes, 1 warning, 3 accepted" */
export function countsOf(findings: readonly Finding[]): string {
  const { error, warning, accepted } = byStanding(findings)
  const causes = new Set(error.map(causeIdOf)).size
  const counts = [
    error.length > 0 &&
      plural(error.length, 'error') + (causes < error.length ? ` from ${plural(causes, 'cause')}` : ''),
    warning.length > 0 && plural(warning.length, 'warning'),
    accepted.length > 0 && `${accepted.length} accepted`,
  ]
  return counts.filter(Boolean).join(', ') || 'No findings'
}

/** How much of the library the verdict stands on. A report of the first release does not say what was allowed. */
export function substanceOf({ skills, coverage }: Report): string {
  const allowed = skills.filter(({ allowed, calls }) => allowed ?? calls > 0)
  const succeeded = allowed.filter((skill) => skill.succeeded > 0).length
  const others = skills.length - allowed.length
  const share = (noun: 'branches' | 'lines'): string | false => {
    const { covered = 0, total = 0 } = coverage?.[noun] ?? {}
    return total > 0 && `${Math.floor((100 * covered) / total)}% of ${noun}`
  }
  const parts = [
    skills.length > 0 &&
      `${succeeded} of ${plural(allowed.length, 'allowed skill')} succeeded${others > 0 ? ` (${others} not allowed)` : ''}`,
    share('branches'),
    share('lines'),
  ]
  return parts.filter(Boolean).join(', ')
}

/** What stands beside the verdict. "No findings" would flatter a run that never began. */
export function tallyOf(report: Report): string {
  const { findings, suites, strict } = report
  const isEmpty = findings.length === 0 && suites.every(({ cases }) => cases === 0)
  const counts = isEmpty
    ? 'Nothing was checked'
    : countsOf(findings) + (strict ? ' (warnings fail this gate)' : '')
  return [counts, substanceOf(report)].filter(Boolean).join('; ')
}

/** The library's own name and version, or else the target. */
export function subjectOf({ library, target }: Report): string {
  return library?.name ? `${library.name} ${library.version ?? ''}`.trim() : target
}

export function titleOf({ skill, code }: Finding): string {
  return skill === undefined ? code : `${skill}: ${code}`
}

export function titleOfCause({ lead, skills }: Cause): string {
  return skills.length === 0 ? lead.code : `${someOf(skills, 3)}: ${lead.code}`
}

/** Who else is touched, for a cause with several findings. */
export function reachOf({ id, findings, skills }: Cause, mostNamed = 20): string | undefined {
  if (findings.length === 1) return undefined
  return `${findings.length} findings${skills.length > 0 ? ` in ${someOf(skills, mostNamed)}` : ''} (cause ${id})`
}

const shortestCall = 90

function describeCalls(calls: readonly Call[] | undefined, length: number): string | undefined {
  if (!calls?.length) return undefined
  const each = Math.max(shortestCall, Math.floor(length / calls.length))
  const shown = calls
    .slice(0, Math.ceil(length / each))
    .map(({ skill, args }) => `${skill} ${preview(args, each).replace(/… \(\d+ more characters\)$/, '…')}`)
  const more = calls.length - shown.length
  return shown.join('\n') + (more > 0 ? `\nand ${plural(more, 'more call')}` : '')
}

/** How a finding came about, each part at most about `length` characters. Text that a parser got stays as it was sent. */
export function evidenceOf(
  { suite, reproduction, input, observed }: Finding,
  length: number,
): [label: string, text: string][] {
  const isRawText = suite === 'parser' && typeof input === 'string' && input.trim() !== ''
  const needsNoRow =
    input === undefined || reproduction?.together?.some(({ args }) => isDeepStrictEqual(args, input))
  const inputText = isRawText ? clip(input, length) : preview(input, length)
  const parts: [string, string | undefined][] = [
    ['First', describeCalls(reproduction?.before, length)],
    ['At once', describeCalls(reproduction?.together, length)],
    ['Input', needsNoRow ? undefined : inputText],
    [
      suite === 'requests' ? 'Sent' : 'Got',
      observed === undefined ? undefined : clip(observed, length) || '(nothing)',
    ],
  ]
  return parts.filter((part): part is [string, string] => part[1] !== undefined)
}

/** The whole finding as plain text. */
export function plainTextOf(finding: Finding, length: number): string {
  const { message, diff = [], hint, replay } = finding
  const parts = [
    ...evidenceOf(finding, length),
    ...diff.map(({ label, text }) => [label, clip(text, length)]),
    ['Fix', hint],
    ...(replay ? [['Replay', replay]] : []),
  ]
  return [clip(message, length), ...parts.map((part) => part.join(': '))].join('\n')
}

export function plainTextOfCause(cause: Cause, length: number): string {
  const reach = reachOf(cause)
  return plainTextOf(cause.lead, length) + (reach ? `\nSame cause: ${clip(reach, 2 * length)}` : '')
}

/** The findings of each skill that a suite checked. Those about no one skill are under `wholeLibrary`. */
export function findingsBySkill(
  { name, skills, status }: SuiteReport,
  all: readonly Finding[],
): Map<string, Finding[]> {
  const checked = Object.keys(skills).filter((skill) => skills[skill])
  const found = groupBy(
    all.filter(({ suite }) => suite === name),
    ({ skill }) => skill ?? wholeLibrary,
  )
  if (checked.length === 0 && found.size === 0 && status === 'passed') checked.push(wholeLibrary)
  return new Map([...checked.map((skill): [string, Finding[]] => [skill, []]), ...found])
}
