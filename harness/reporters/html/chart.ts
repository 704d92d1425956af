import type { Exhibit } from '../../core/report.ts'
import { markup, type Markup } from '../markup.ts'

const [width, height] = [360, 190]
const plot = { left: 46, right: width - 14, top: 10, bottom: height - 24 }
const colours = 6

const label = (value: number): string =>
  value.toLocaleString('en-US', {
    notation: value >= 10_000 ? 'compact' : 'standard',
    maximumSignificantDigits: 3,
  })

/** Round steps from zero that reach `most`. An axis that starts elsewhere would make noise look like a trend. */
function ticksUpTo(most: number): number[] {
  const rough = (most || 1) / 4
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10)
  return Array.from({ length: Math.ceil((most || 1) / step) + 1 }, (_, index) => index * step)
}

export function chart({ title, unit, series }: Extract<Exhibit, { kind: 'chart' }>): Markup {
  const lines = series.map(({ name, points }) => ({
    name,
    points: points.filter((point) => point.every(Number.isFinite)),
  }))
  const highest = (axis: 0 | 1, among = lines): number =>
    among.flatMap(({ points }) => points).reduce((most, point) => Math.max(most, point[axis]), 0)
  const [times, values] = [ticksUpTo(highest(0)), ticksUpTo(highest(1))]
  const x = (time: number): string =>
    (plot.left + (time / (times.at(-1) ?? 1)) * (plot.right - plot.left)).toFixed(1)
  const y = (value: number): string =>
    (plot.bottom - (value / (values.at(-1) ?? 1)) * (plot.bottom - plot.top)).toFixed(1)

  const rules = values.map(
    (value) =>
      markup`<line x1="${plot.left}" x2="${plot.right}" y1="${y(value)}" y2="${y(value)}"/><text x="${plot.left - 6}" y="${y(value)}" dy="4" text-anchor="end">${label(value)}</text>`,
  )
  const clock = times.map(
    (time) => markup`<text x="${x(time)}" y="${height - 6}" text-anchor="middle">${label(time)} s</text>`,
  )
  // The first point is given twice, so that a series of one shows as a dot.
  const strokes = lines.map(({ points }, index) => {
    const path = [...points.slice(0, 1), ...points].map(([time, value]) => `${x(time)},${y(value)}`)
    return markup`<polyline class="series-${index % colours}" points="${path.join(' ')}"/>`
  })
  const legend = lines.map(
    (line, index) =>
      markup`<span><b class="series-${index % colours}">━</b> ${line.name}, peak ${label(highest(1, [line]))}</span>`,
  )
  return markup`<figure class="chart"><figcaption>${title} <span class="muted">${unit}</span></figcaption>
<svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${title}, in ${unit}, over time">${rules}${clock}${strokes}</svg>
<p class="legend">${legend}</p></figure>`
}
