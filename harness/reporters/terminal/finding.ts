import { stripVTControlCharacters } from 'node:util'
import type { Finding, Side } from '../../core/finding.ts'
import { clip, plural } from '../../evidence/text.ts'
import { handleOf, type Cause } from '../causes.ts'
import { fileAndLine, gistOf, inline, namesWithin } from '../format.ts'
import { evidenceOf } from '../summary.ts'
import { cut, hanging, padded, paint, screenWidth, widthOf } from './style.ts'

const labelWidth = 10
const diffColumn = 48
const sizes = {
  short: { length: 300, lines: 3, diffRows: 6 },
  full: { length: 600, lines: 8, diffRows: 16 },
}

type Size = typeof sizes.full

/** Started through npm, skillgate is not on the PATH of the user's own shell. */
const runner = process.env.npm_command ? 'npx ' : ''

function brief(text: string, maxLines: number): string {
  const lines = text.split(/\n(?:\s*\n)?/)
  return (lines.length > maxLines ? [...lines.slice(0, maxLines), '…'] : lines).join('\n')
}

/** Indented JSON would spend the few lines that it gets on brackets. */
function unindented(text: string | undefined): string | undefined {
  return text && /^[{[]\n/.test(text) ? text.replace(/\n */g, ' ') : text
}

function sideBySide([left, right]: [Side, Side], maxDiffRows: number): string {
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
    .map(([x, y]) => `${padded(x, diffColumn)} ${x === y ? '│' : '≠'} ${y}`)
  return [`${padded(left.label, diffColumn)} │ ${right.label}`, ...body].join('\n')
}

function labelOf({ severity }: Finding): string {
  return severity === 'error' ? paint.red(paint.bold('error')) : paint.yellow('warning')
}

function heading(finding: Finding, skills: string, id: string): string {
  const { code, suite, location } = finding
  // The way to an installed package is long, and its files are not the reader's to open.
  const where = location && inline(fileAndLine(location)).replace(/^.*(?:node_modules|site-packages)\//, '')
  const parts = [labelOf(finding), skills && paint.bold(skills), inline(code)]
  return [...parts, paint.dim(`(${inline(suite)}, ${inline(id)})`), where].filter(Boolean).join(' ')
}

type Row = [label: string, text: string | undefined]

function body(finding: Finding, size: Size, more: Row[] = []): string[] {
  const { message, diff, hint, replay } = finding
  const rows: Row[] = [
    ...evidenceOf({ ...finding, observed: unindented(finding.observed) }, size.length).map(
      ([label, text]): Row => [label.toLowerCase(), brief(text, size.lines)],
    ),
    ['diff', diff && sideBySide(diff, size.diffRows)],
    ['fix', hint],
    ['replay', replay && runner + replay],
    ...more,
  ]
  const details = rows.flatMap(([label, text]) =>
    text ? `${paint.dim(`  ${label}`.padEnd(labelWidth))}${hanging(text, labelWidth)}` : [],
  )
  return [`  ${hanging(clip(message, 4 * size.length), 2)}`, ...details]
}

/** Which skill, where, what broke, the smallest input, what came back, how to fix it, and how to replay it. */
export function renderFinding(finding: Finding): string {
  return [heading(finding, inline(finding.skill ?? ''), finding.id), ...body(finding, sizes.full)].join('\n')
}

/** One finding stands for the others, which are named by skill. */
export function renderCause(cause: Cause): string {
  const { id, lead, findings, skills } = cause
  const also = skills.filter((skill) => skill !== lead.skill)
  const all = `${plural(findings.length, 'finding')} with cause ${id}`
  const same = also.length > 0 ? `${namesWithin(also, 80)} (${all})` : all
  const observed = lead.code === 'crash' && lead.observed ? gistOf(lead.observed) : lead.observed
  return [
    heading(lead, inline(lead.skill ?? ''), lead.id),
    ...body({ ...lead, observed }, sizes.short, findings.length > 1 ? [['also', same]] : []),
  ].join('\n')
}

/** Every finding of the cause in full. */
export function renderWholeCause({ id, findings }: Cause): string {
  const head =
    findings.length > 1 ? `${paint.bold(`Cause ${inline(id)}`)}: ${findings.length} findings\n` : ''
  return head + findings.map(renderFinding).join('\n\n')
}

/** One cause, or several of one code, in a line or two. */
export function renderBriefly(causes: readonly Cause[]): string {
  const [first] = causes as [Cause]
  const skills = namesWithin([...new Set(causes.flatMap((cause) => cause.skills))], 36)
  const id = handleOf(first) + (causes.length > 1 ? ` and ${plural(causes.length - 1, 'more cause')}` : '')
  const start = heading(first.lead, cut(skills, 80), id)
  const message = inline(first.lead.message)
  const fits = widthOf(`${stripVTControlCharacters(start)}  ${message}`) <= screenWidth
  return fits ? `${start}  ${message}` : `${start}\n  ${cut(message, screenWidth - 2)}`
}
