import type { Report, SuiteReport } from '../../core/report.ts'
import { groupBy } from '../../evidence/groups.ts'
import { clip, plural } from '../../evidence/text.ts'
import { causesByStanding } from '../causes.ts'
import { seconds, someOf } from '../format.ts'
import { markup, type Markup } from '../markup.ts'
import { omissionsOf, type Omission } from '../omissions.ts'
import { countsOf, statusWords, subjectOf, tallyOf, titleOfCause, verdictWords } from '../summary.ts'

const reasonsShown = 3
const namesShown = 8
const omissionsShown = 12

/** What a reader with ten seconds needs: the first few reasons for the verdict. */
function reasons(report: Report): Markup {
  const { failing } = causesByStanding(report)
  const items = failing.slice(0, reasonsShown).map((cause) => {
    const { id, message } = cause.lead
    return markup`<li><a href="#finding-${id}">${clip(titleOfCause(cause), 200)}</a> ${clip(message, 400)}</li>`
  })
  const more = failing.length - items.length
  return markup`<ul class="reasons">${items}${more > 0 && markup`<li><a href="#findings">and ${plural(more, 'more cause')}</a></li>`}</ul>`
}

export function verdictHeader(report: Report): Markup {
  const { verdict, suites, problems, seed, shard, startedAt, durationMs } = report
  const ran = suites.filter(({ status }) => status !== 'skipped')
  const cases = ran.reduce((sum, suite) => sum + suite.cases, 0)
  const skipped = suites.length - ran.length
  const facts = [
    `${plural(cases, 'case')} in ${plural(ran.length, 'suite')}`,
    shard && `shard ${shard.index} of ${shard.count}`,
    seconds(durationMs),
    `seed ${seed}`,
    `${startedAt.slice(0, 16).replace('T', ' ')} UTC`,
  ]
  return markup`<header class="${verdict}">
<p class="subject">skillgate · ${clip(subjectOf(report), 200)}</p>
<h1>${verdictWords[verdict]}</h1>
<p class="counts">${tallyOf(report)}</p>
${problems.map((problem) => markup`<p class="problem">${clip(problem, 4000)}</p>`)}
${reasons(report)}
<p class="muted">${skipped > 0 && markup`<a href="#not-checked">${skipped} of ${plural(suites.length, 'suite')} skipped</a> · `}${facts.filter(Boolean).join(' · ')}</p>
</header>`
}

export function suitesSection({ suites, findings }: Report): Markup | undefined {
  const bySuite = groupBy(findings, ({ suite }) => suite)
  const card = ({ name, status, reason, cases, durationMs }: SuiteReport): Markup => {
    const own = bySuite.get(name)
    return markup`<li class="${status}"><b>${name}</b> <span class="status">${statusWords[status]}</span>
<p>${plural(cases, 'case')} in ${seconds(durationMs)}</p>
${own && markup`<p><a href="#findings" data-suite="${name}">${countsOf(own)}</a></p>`}${reason && markup`<p>${clip(reason, 300)}</p>`}</li>`
  }
  const ran = suites.filter(({ status }) => status !== 'skipped')
  return ran.length > 0 ? markup`<ul class="cards">${ran.map(card)}</ul>` : undefined
}

function omissionItem({ suite, skills, reason, flags }: Omission): Markup {
  const everyName =
    skills.length > namesShown &&
    markup`<details><summary>All ${skills.length}</summary>${skills.join(', ')}</details>`
  const about = [suite, someOf(skills, namesShown)].filter(Boolean).join(' · ')
  return markup`<li>${about && markup`<b>${about}</b> `}${clip(reason, 1000)}${flags && markup` <code>${clip(flags, 2000)}</code>`}${everyName}</li>`
}

export function omissionsSection(report: Report): Markup | undefined {
  const skipped = groupBy(
    report.suites.filter(({ status }) => status === 'skipped'),
    ({ reason }) => reason,
  )
  const suites = Array.from(skipped, ([reason, alike]) =>
    omissionItem({
      suite: alike.map(({ name }) => name).join(', '),
      reason: `skipped: ${reason}`,
      skills: [],
    }),
  )
  const gaps = omissionsOf(report).map(omissionItem)
  if (gaps.length + suites.length === 0) return undefined
  const rest = gaps.slice(omissionsShown)
  return markup`<ul class="omissions">${gaps.slice(0, omissionsShown)}${suites}</ul>
${rest.length > 0 && markup`<details><summary>${rest.length} more</summary><ul class="omissions">${rest}</ul></details>`}`
}
