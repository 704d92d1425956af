import type { Exhibit } from '../../core/report.ts'
import { inline, seconds } from '../format.ts'
import { cut, hanging, padded, paint, widthOf } from './style.ts'

const maxCellLength = 60

type Table = Pick<Extract<Exhibit, { kind: 'table' }>, 'columns' | 'rows'>

function renderTable({ columns, rows }: Table): string[] {
  const cell = (value: string | number): string => {
    const text = inline(typeof value === 'number' ? value.toLocaleString('en-US') : value)
    return cut(text, maxCellLength)
  }
  const shown = [columns, ...rows].map((row) => row.map(cell))
  const widths = columns.map((_, at) =>
    shown.reduce((most, row) => Math.max(most, widthOf(row[at] ?? '')), 0),
  )
  const align = (text: string, at: number): string =>
    typeof rows[0]?.[at] === 'number' ? text.padStart(widths[at] ?? 0) : padded(text, widths[at] ?? 0)
  const [head = '', ...body] = shown.map((row) => `  ${row.map(align).join('  ')}`.trimEnd())
  return [paint.dim(head), ...body]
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
export function renderExhibit(suite: string, exhibit: Exhibit): string | undefined {
  if (exhibit.kind === 'chart' || (exhibit.kind === 'table' && exhibit.rows.length === 0)) return undefined
  const lead = paint.bold(`${inline(suite)}: `)
  if (exhibit.kind === 'note') return lead + hanging(exhibit.text, 2)
  const table = renderTable(exhibit.kind === 'table' ? exhibit : timelineTable(exhibit))
  return [lead + inline(exhibit.title), ...table].join('\n')
}
