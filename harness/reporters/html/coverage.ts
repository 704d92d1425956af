import type { Report, SkillReport } from '../../core/report.ts'
import { clip } from '../../evidence/text.ts'
import { markup, type Markup } from '../markup.ts'

const stretchesShown = 12

interface Tally {
  covered: number
  total: number
}

function share({ covered, total }: Tally, label: string): Markup {
  if (total === 0) return markup`<span class="muted">none</span>`
  return markup`<meter value="${covered}" max="${total}" low="${total * 0.5}" high="${total * 0.8}" optimum="${total}" aria-label="${label}"></meter> ${Math.floor((100 * covered) / total)}% <span class="muted">${covered} of ${total}</span>`
}

function skillRow({ name, coverage }: SkillReport): Markup | undefined {
  if (!coverage) return undefined
  const stretches = coverage.neverRun.map(
    ({ file, from, to }) => `${file}:${from}${to > from ? `–${to}` : ''}`,
  )
  const more = stretches.length - stretchesShown
  return markup`<tr><th scope="row">${clip(name, 200)}</th><td class="share">${share(coverage.branches, `Branches of ${name}`)}</td>
<td>${stretches.slice(0, stretchesShown).map((text) => markup`<code>${text}</code> `)}${more > 0 && `and ${more} more`}</td></tr>\n`
}

export function coverageSection({ coverage, skills }: Report): Markup | undefined {
  if (!coverage) return undefined
  const missed = ({ coverage: own }: SkillReport): number =>
    own ? own.branches.total - own.branches.covered : 0
  const rows = skills
    .filter((skill) => missed(skill) > 0 || skill.coverage?.neverRun.length)
    .toSorted((one, other) => missed(other) - missed(one))
    .map(skillRow)
  return markup`<dl class="totals"><dt>Branches</dt><dd>${share(coverage.branches, 'Branches')}</dd><dt>Lines</dt><dd>${share(coverage.lines, 'Lines')}</dd></dl>
${
  rows.length > 0 &&
  markup`<details${rows.length <= 15 && ' open'}><summary>Skills with code that never ran <span class="muted">${rows.length}</span></summary>
<div class="scroll" role="region" aria-label="Coverage by skill" tabindex="0"><table>
<thead><tr><th scope="col">Skill</th><th scope="col">Branches</th><th scope="col">Lines that never ran</th></tr></thead>
<tbody>${rows}</tbody></table></div></details>`
}`
}
