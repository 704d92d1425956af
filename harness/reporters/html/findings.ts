import type { Finding } from '../../core/finding.ts'
import type { Report } from '../../core/report.ts'
import { clip } from '../../evidence/text.ts'
import { markup, type Content, type Markup } from '../markup.ts'
import { byStanding, evidenceOf, standingOf } from '../summary.ts'
import { sideBySide } from './diff.ts'

const valueLength = 4000
const openAtFirst = 3

const row = (label: string, content: Content): Markup => markup`<dt>${label}</dt><dd>${content}</dd>`

function findingItem(finding: Finding, isOpen: boolean): Markup {
  const { id, suite, code, skill, severity, message, diff, hint, replay, accepted } = finding
  const standing = standingOf(finding)
  return markup`<details class="finding" id="finding-${id}" data-severity="${severity}" data-suite="${suite}" data-skill="${skill ?? ''}"${isOpen && ' open'}>
<summary><span class="badge ${standing}">${standing}</span> ${skill !== undefined && markup`<b>${clip(skill, 200)}</b> `}<code>${code}</code> <span class="muted">${suite}</span>
<span class="message">${clip(message, valueLength)}</span></summary>
<dl>${[
    accepted &&
      row('Accepted', `${accepted.reason}${accepted.expires ? ` (until ${accepted.expires})` : ''}`),
    evidenceOf(finding, valueLength).map(([label, text]) => row(label, markup`<pre>${text}</pre>`)),
    diff && row('Difference', sideBySide(diff)),
    row('Fix', clip(hint, valueLength)),
    replay && row('Replay', markup`<code>${replay}</code> <button type="button" data-copy>Copy</button>`),
  ]}</dl></details>\n`
}

function select(name: 'severity' | 'suite' | 'skill', label: string, findings: readonly Finding[]): Markup {
  const options = [...new Set(findings.map((finding) => finding[name]))].map(
    (value) => markup`<option value="=${value ?? ''}">${clip(value ?? 'whole library', 60)}</option>`,
  )
  return markup`<label>${label} <select name="${name}"><option value="">all</option>${options}</select></label>`
}

export function findingsSection({ findings }: Report): Markup | undefined {
  const { error, warning } = byStanding(findings)
  const open = [...error, ...warning]
  if (open.length === 0) return undefined
  return markup`<form id="filters" role="search" hidden>
${select('severity', 'Severity', open)}
${select('suite', 'Suite', open)}
${select('skill', 'Skill', open)}
<label>Text <input type="search" name="text"></label>
<button type="reset">Clear</button> <output name="shown" class="muted"></output>
</form>
${open.map((finding, index) => findingItem(finding, index < Math.min(openAtFirst, error.length)))}`
}

export function acceptedSection({ findings }: Report): Markup | undefined {
  const { accepted } = byStanding(findings)
  if (accepted.length === 0) return undefined
  return markup`<p class="muted">These are known, and do not fail the gate.</p>${accepted.map((finding) => findingItem(finding, false))}`
}
