import type { Finding, Side } from '../../core/finding.ts'
import { clip } from '../../evidence/text.ts'
import { inline } from '../format.ts'
import { evidenceOf } from '../summary.ts'
import { hanging, paint } from './style.ts'

const labelWidth = 10
const valueLength = 600
const maxLines = 8
const diffColumn = 48
const maxDiffRows = 16

/** Started through npm, skillgate is not on the PATH of the user's own shell. */
const runner = process.env.npm_command ? 'npx ' : ''

function brief(text: string): string {
  const lines = text.split('\n')
  return (lines.length > maxLines ? [...lines.slice(0, maxLines), '…'] : lines).join('\n')
}

/** Indented JSON would spend the few lines that it gets on brackets. */
function unindented(text: string | undefined): string | undefined {
  return text && /^[{[]\n/.test(text) ? text.replace(/\n */g, ' ') : text
}

function sideBySide([left, right]: [Side, Side]): string {
  const wrap = (text: string): string[] =>
    text.split('\n').flatMap((line) => line.match(new RegExp(`.{1,${diffColumn}}`, 'gu')) ?? [''])
  const [a, b] = [wrap(clip(left.text, 20_000)), wrap(clip(right.text, 20_000))]
  const rows = Array.from(
    { length: Math.max(a.length, b.length) },
    (_, at) => [a[at] ?? '', b[at] ?? ''] as const,
  )
  const start = Math.max(0, Math.min(rows.findIndex(([x, y]) => x !== y) - 2, rows.length - maxDiffRows))
  const body = rows
    .slice(start, start + maxDiffRows)
    .map(([x, y]) => `${x.padEnd(diffColumn)} ${x === y ? '│' : '≠'} ${y}`)
  return [`${left.label.padEnd(diffColumn)} │ ${right.label}`, ...body].join('\n')
}

function heading({ severity, skill, code, suite, id }: Finding): string {
  const label = severity === 'error' ? paint.red(paint.bold('error')) : paint.yellow('warning')
  return `${label} ${skill === undefined ? '' : `${paint.bold(inline(skill))} `}${inline(code)} ${paint.dim(`(${inline(suite)}, ${id})`)}`
}

/** Which skill, what broke, the smallest input, what came back, how to fix it, and how to replay it. */
export function renderFinding(finding: Finding): string {
  const { message, diff, hint, replay } = finding
  const rows: [string, string | undefined][] = [
    ...evidenceOf({ ...finding, observed: unindented(finding.observed) }, valueLength).map(
      ([label, text]): [string, string] => [label.toLowerCase(), brief(text)],
    ),
    ['diff', diff && sideBySide(diff)],
    ['fix', hint],
    ['replay', replay && runner + replay],
  ]
  const details = rows.flatMap(([label, text]) =>
    text ? `${paint.dim(`  ${label}`.padEnd(labelWidth))}${hanging(text, labelWidth)}` : [],
  )
  return [heading(finding), `  ${hanging(message, 2)}`, ...details].join('\n')
}

/** A warning in two lines. The reports hold the rest. */
export function renderBriefly(finding: Finding): string {
  return `${heading(finding)}\n  ${hanging(brief(clip(finding.message, valueLength)), 2)}`
}
