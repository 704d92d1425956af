import type { Exhibit } from '../../core/report.ts'
import { inline, seconds } from '../format.ts'
import { hanging, paint } from './style.ts'

const maxCellLength = 60

type Table = Pick<Extract<Exhibit, { kind: 'table' }>, 'columns' | 'rows'>

function renderTable({ columns, rows }: Table, maxRows: number): string[] {
  const cell = (value: string | number): string => {
    const text = inline(typeof value === 'number' ? value.toLocaleString('en-US') : value)
    return text.length > maxCellLength ? `${text.slice(0, maxCellLength - 1).toWellFormed()}…` : text
  }
  const shown = [columns, ...rows.slice(0, maxRows)].map((row) => row.map(cell))
  const widths = columns.map((_, at) => Math.max(...shown.map((row) => row[at]?.length ?? 0)))
  const align = (text: string, at: number): string =>
    typeof rows[0]?.[at] === 'number' ? text.padStart(widths[at] ?? 0) : text.padEnd(widths[at] ?? 0)
  const [head = '', ...body] = shown.map((row) => `  ${row.map(align).join('  ')}`.trimEnd())
  return [
    paint.dim(head),
    ...body,
    ...(rows.length > maxRows ? [paint.dim(`  and ${rows.length - maxRows} more in the reports`)] : []),
  ]
}

function timelineTable({ events }: Extract<Exhibit, { kind: 'timeline' }>): Table {
  return {
    columns: ['At', 'Step', 'Took', ''],
    rows: events.map(({ startMs, label, durationMs, ok }) => [
      seconds(startMs),
      label,
      seconds(durationMs),
      ok ? '' : 'failed',
    ]),
  }
}

/** Charts are left to the HTML report. */
export function renderExhibit(suite: string, exhibit: Exhibit, maxRows: number): string | undefined {
  if (exhibit.kind === 'chart' || (exhibit.kind === 'table' && exhibit.rows.length === 0)) return undefined
  const lead = paint.bold(`${inline(suite)}: `)
  if (exhibit.kind === 'note') return lead + hanging(exhibit.text, 2)
  const table = renderTable(exhibit.kind === 'table' ? exhibit : timelineTable(exhibit), maxRows)
  return [lead + inline(exhibit.title), ...table].join('\n')
}
