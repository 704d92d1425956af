import type { Call } from '../core/call.ts'
import type { Finding } from '../core/finding.ts'
import type { Gap, Report, SuiteReport, Verdict } from '../core/report.ts'
import { groupBy } from '../evidence/groups.ts'
import { clip, plural, preview } from '../evidence/text.ts'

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

/** "2 errors, 1 warning, 3 accepted" */
export function countsOf(findings: readonly Finding[]): string {
  const { error, warning, accepted } = byStanding(findings)
  const counts = [
    error.length > 0 && plural(error.length, 'error'),
    warning.length > 0 && plural(warning.length, 'warning'),
    accepted.length > 0 && `${accepted.length} accepted`,
  ]
  return counts.filter(Boolean).join(', ') || 'No findings'
}

/** The library's own name and version, or else the target. */
export function subjectOf({ library, target }: Report): string {
  return library?.name ? `${library.name} ${library.version ?? ''}`.trim() : target
}

export function titleOf({ skill, code }: Finding): string {
  return skill === undefined ? code : `${skill}: ${code}`
}

function describeCalls(calls: readonly Call[] | undefined, length: number): string | undefined {
  return calls?.length
    ? clip(calls.map(({ skill, args }) => `${skill} ${preview(args, length)}`).join('\n'), length)
    : undefined
}

/** How a finding came about, each part at most about `length` characters. Text that a parser got stays as it was sent. */
export function evidenceOf(
  { suite, reproduction, input, observed }: Finding,
  length: number,
): [label: string, text: string][] {
  const isRawText = suite === 'parser' && typeof input === 'string' && input.trim() !== ''
  const parts: [string, string | undefined][] = [
    ['After', describeCalls(reproduction?.before, length)],
    ['At once', describeCalls(reproduction?.together, length)],
    ['Input', input === undefined ? undefined : isRawText ? clip(input, length) : preview(input, length)],
    ['Got', observed === undefined ? undefined : clip(observed, length) || '(nothing)'],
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

/** One reason why something was not checked, with every skill that it holds for. */
export interface Omission {
  suite?: string
  reason: string
  skills: string[]
}

function omissionsFrom(gaps: readonly Gap[], suite?: string): Omission[] {
  return Array.from(
    groupBy(gaps, ({ reason }) => reason),
    ([reason, alike]) => ({ suite, reason, skills: alike.flatMap(({ skill }) => skill ?? []) }),
  )
}

const allowAdvice = {
  plain: 'not called, as it may write or reach outside; name it in --allow if that is safe',
  destructive: 'not called, as it looks destructive; name it in --allow only on data that you can lose',
}

/** What the verdict does not cover, skipped suites aside. */
export function omissionsOf({ skills, suites, notes }: Report): Omission[] {
  const unproven = skills.flatMap(({ name: skill, needsAllow, notCalled, commonestRefusal }) => {
    if (needsAllow) return { skill, reason: allowAdvice[needsAllow] }
    if (notCalled) return { skill, reason: `not called: ${notCalled}` }
    return commonestRefusal === undefined
      ? []
      : { skill, reason: `never succeeded; its commonest refusal: ${commonestRefusal}` }
  })
  return [
    ...omissionsFrom(unproven),
    ...suites.flatMap(({ name, gaps }) => omissionsFrom(gaps, name)),
    ...notes.map((reason) => ({ reason, skills: [] })),
  ]
}
