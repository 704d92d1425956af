import type { Finding } from '../../core/finding.ts'
import type { Report } from '../../core/report.ts'
import { clip, plural } from '../../evidence/text.ts'
import { causesByStanding, type Cause } from '../causes.ts'
import { fileAndLine, someOf } from '../format.ts'
import { markup, type Content, type Markup } from '../markup.ts'
import { evidenceOf, standingOf } from '../summary.ts'
import { sideBySide } from './diff.ts'

const valueLength = 4000
const openAtFirst = 3

const row = (label: string, content: Content): Markup => markup`<dt>${label}</dt><dd>${content}</dd>`
const command = (text: string): Markup =>
  markup`<code>${text}</code> <button type="button" data-copy hidden>Copy</button>`

function findingItem(finding: Finding, isOpen: boolean): Markup {
  const { id, suite, code, skill, severity, message, diff, hint, replay, accepted, location } = finding
  const standing = standingOf(finding)
  return markup`<details class="finding" id="finding-${id}" data-severity="${severity}" data-suite="${suite}" data-skill="${skill ?? ''}"${isOpen && ' open'}>
<summary><span class="badge ${standing}">${standing}</span> ${skill !== undefined && markup`<b>${clip(skill, 200)}</b> `}<code>${code}</code> <span class="muted">${suite}</span> ${location && markup`<code class="where">${clip(fileAndLine(location), 300)}</code>`}
<span class="message">${clip(message, valueLength)}</span></summary>
<dl>${[
    accepted &&
      row('Accepted', `${accepted.reason}${accepted.expires ? ` (until ${accepted.expires})` : ''}`),
    evidenceOf(finding, valueLength).map(([label, text]) => row(label, markup`<pre>${text}</pre>`)),
    diff && row('Difference', sideBySide(diff)),
    row('Fix', clip(hint, valueLength)),
    replay && row('Replay', command(replay)),
  ]}</dl></details>\n`
}

/** The first finding stands for the cause, and the others are folded beneath it. */
function causeItem({ id, lead, findings }: Cause, isOpen: boolean): Markup {
  const others = findings.slice(1)
  const names = [...new Set(others.flatMap(({ skill }) => skill ?? []))]
  const accept = lead.replay?.replace(`replay ${lead.id}`, `accept ${id}`)
  return markup`<div class="cause" data-cause="${id}">${findingItem(lead, isOpen)}${
    others.length > 0 &&
    markup`<details class="others"><summary>${plural(others.length, 'more finding')} with this cause${names.length > 0 && markup`: <b>${clip(someOf(names, 6), 400)}</b>`}</summary>
${others.map((finding) => findingItem(finding, false))}${accept && !lead.accepted && markup`<p class="muted">To accept them all: ${command(accept)}</p>`}</details>`
  }</div>\n`
}

function select(name: 'severity' | 'suite' | 'skill', label: string, findings: readonly Finding[]): Markup {
  const options = [...new Set(findings.map((finding) => finding[name]))]
    .sort()
    .map((value) => markup`<option value="=${value ?? ''}">${clip(value ?? 'whole library', 60)}</option>`)
  return markup`<label>${label} <select name="${name}"><option value="">all</option>${options}</select></label>`
}

export function findingsSection(report: Report): Markup | undefined {
  const { failing, warnings } = causesByStanding(report)
  const causes = [...failing, ...warnings]
  const open = causes.flatMap(({ findings }) => findings)
  if (open.length === 0) return undefined
  return markup`<form id="filters" role="search" hidden>
${select('severity', 'Severity', open)}
${select('suite', 'Suite', open)}
${select('skill', 'Skill', open)}
<label>Text <input type="search" name="text"></label>
<button type="reset">Clear</button> <output name="shown" class="muted"></output>
</form>
${causes.map((cause, index) => causeItem(cause, index < Math.min(openAtFirst, failing.length)))}`
}

export function acceptedSection(report: Report): Markup | undefined {
  const { accepted } = causesByStanding(report)
  if (accepted.length === 0) return undefined
  return markup`<p class="muted">These are known, and do not fail the gate.</p>${accepted.map((cause) => causeItem(cause, false))}`
}
