import type { Exhibit, Report } from '../../core/report.ts'
import { clip, plural } from '../../evidence/text.ts'
import { seconds } from '../format.ts'
import { markup, type Markup } from '../markup.ts'
import { chart } from './chart.ts'

const rowsOpen = 15

function table({ title, columns, rows }: Extract<Exhibit, { kind: 'table' }>): Markup {
  const alignOf = (at: number): string => (typeof rows[0]?.[at] === 'number' ? 'number' : 'text')
  const cell = (value: string | number, at: number): Markup =>
    markup`<td class="${alignOf(at)}">${typeof value === 'number' ? value.toLocaleString('en-US') : clip(value, 2000)}</td>`
  return markup`<details class="wide"${rows.length <= rowsOpen && ' open'}><summary>${title} <span class="muted">${plural(rows.length, 'row')}</span></summary>
<div class="scroll" role="region" aria-label="${title}" tabindex="0"><table>
<thead><tr>${columns.map((column, at) => markup`<th scope="col" class="${alignOf(at)}">${column}</th>`)}</tr></thead>
<tbody>${rows.map((row) => markup`<tr>${row.map(cell)}</tr>\n`)}</tbody></table></div></details>`
}

function timeline({ title, events }: Extract<Exhibit, { kind: 'timeline' }>): Markup {
  const endMs = events.reduce((end, { startMs, durationMs }) => Math.max(end, startMs + durationMs), 1)
  const share = (ms: number): string => `${((ms / endMs) * 100).toFixed(2)}%`
  const steps = events.map(({ label, startMs, durationMs, ok }) => {
    const place = `margin-left:${share(startMs)};width:${share(durationMs)}`
    return markup`<li><span>${label}${!ok && markup` <b class="error">failed</b>`}</span>
<span class="track"><span class="${ok ? 'bar' : 'bar failed'}" style="${place}"></span></span>
<span class="number">${seconds(durationMs)}</span></li>`
  })
  return markup`<figure class="wide"><figcaption>${title}</figcaption><ol class="timeline">${steps}</ol></figure>`
}

function exhibitOf(exhibit: Exhibit): Markup {
  if (exhibit.kind === 'note') return markup`<p class="wide note">${exhibit.text}</p>`
  if (exhibit.kind === 'table') return table(exhibit)
  return exhibit.kind === 'chart' ? chart(exhibit) : timeline(exhibit)
}

const requestsSuite = 'requests'

/** What each skill sends to the services behind it. */
export function requestsSection({ suites }: Report): Markup | undefined {
  const exhibits = suites.find(({ name }) => name === requestsSuite)?.exhibits ?? []
  return exhibits.length > 0 ? markup`<div class="exhibits">${exhibits.map(exhibitOf)}</div>` : undefined
}

export function exhibitsSection({ suites }: Report): Markup | undefined {
  const groups = suites
    .filter(({ name, exhibits }) => exhibits.length > 0 && name !== requestsSuite)
    .map(
      ({ name, exhibits }) =>
        markup`<h3>${name}</h3><div class="exhibits">${exhibits.map(exhibitOf)}</div>\n`,
    )
  return groups.length > 0 ? markup`${groups}` : undefined
}
