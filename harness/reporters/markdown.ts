import type { Report } from '../core/report.ts'
import { groupBy } from '../evidence/groups.ts'
import { clip, plural, printable } from '../evidence/text.ts'
import { causesByStanding, handleOf, type Cause } from './causes.ts'
import { fileAndLine, inline, seconds, someOf } from './format.ts'
import { omissionsOf } from './omissions.ts'
import {
  countsOf,
  evidenceOf,
  reachOf,
  statusWords,
  subjectOf,
  tallyOf,
  titleOfCause,
  verdictWords,
} from './summary.ts'

/** Characters for each section. Together they stay under the 65,536 of a pull request's comment. */
const room = {
  problems: 4000,
  suites: 6000,
  failing: 30_000,
  warnings: 8000,
  accepted: 3000,
  omissions: 8000,
}
const valueLength = 600
const marks = { pass: '✅', fail: '❌', error: '⚠️' }

/** Text that cannot format, link or mention anyone. A zero-width space keeps GitHub from linking it by itself. */
function escape(text: string): string {
  return inline(clip(text, valueLength))
    .replace(/[\\`*_[\]<>|~&$!#]/g, '\\$&')
    .replace(/[@#]|:(?=\/\/|\w+:)|www(?=\.)/gi, '$&&#8203;')
}

function fenced(text: string): string {
  const longest = Math.max(2, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length))
  const fence = '`'.repeat(longest + 1)
  return `${fence}text\n${printable(text)}\n${fence}`
}

/** As many of the items as there is room for, and how many were left out. */
function within<Item>(characters: number, items: readonly Item[], render: (item: Item) => string): string {
  let text = ''
  for (const [index, item] of items.entries()) {
    const next = `${render(item)}\n`
    if (text.length + next.length > characters)
      return `${text}\n${items.length - index} more are in the HTML report.\n`
    text += next
  }
  return text
}

const where = ({ lead }: Cause): string => (lead.location ? ` at ${escape(fileAndLine(lead.location))}` : '')

function inFull(cause: Cause): string {
  const { suite, message, diff = [], hint, replay } = cause.lead
  const reach = reachOf(cause)
  const sides = diff.map(({ label, text }) => [clip(label, 80), clip(text, valueLength)])
  const lines = [...evidenceOf(cause.lead, valueLength), ...sides, ...(replay ? [['Replay', replay]] : [])]
  const evidence = lines.length > 0 ? `${fenced(lines.map((line) => line.join(': ')).join('\n'))}\n\n` : ''
  return `#### ${escape(titleOfCause(cause))}${where(cause)}\n\n**${escape(suite)}:** ${escape(message)}\n\n${evidence}${reach ? `**Same cause:** ${escape(reach)}\n\n` : ''}**Fix:** ${escape(hint)}\n`
}

function inBrief(cause: Cause): string {
  const { accepted, message } = cause.lead
  return `- **${escape(titleOfCause(cause))}**${where(cause)} (${handleOf(cause)}) ${escape(accepted?.reason ?? message)}`
}

function folded(title: string, body: string): string {
  return body && `<details><summary>${title}</summary>\n\n${body}\n</details>\n`
}

function suiteTable({ suites, findings }: Report): string {
  const bySuite = groupBy(findings, ({ suite }) => suite)
  const rows = within(room.suites, suites, ({ name, status, reason = '', cases, durationMs }) => {
    const own = bySuite.get(name)
    const details = [own && countsOf(own), escape(reason)].filter(Boolean).join('; ')
    const work = status === 'skipped' ? ' | ' : `${cases.toLocaleString('en-US')} | ${seconds(durationMs)}`
    return `| ${escape(name)} | ${status === 'failed' ? '**failed**' : statusWords[status]} | ${work} | ${details} |`
  })
  return rows && `| Suite | Result | Cases | Time | Details |\n| --- | --- | --: | --: | --- |\n${rows}`
}

function notChecked(report: Report): string {
  const lines = within(room.omissions, omissionsOf(report), ({ suite, skills, reason, flags }) => {
    const about = [suite, someOf(skills)].filter(Boolean).join(', ')
    return `- **${escape(about || 'note')}:** ${escape(flags ? `${reason} ${flags}` : reason)}`
  })
  return lines && `### Not checked\n\n${lines}`
}

/** A summary for a job's page or a pull request. */
export function renderMarkdown(report: Report): string {
  const { verdict, problems, seed, durationMs } = report
  const { failing, warnings, accepted } = causesByStanding(report)
  const count = (causes: Cause[]): number => causes.reduce((sum, { findings }) => sum + findings.length, 0)
  return [
    `## ${marks[verdict]} ${verdictWords[verdict]}: ${escape(subjectOf(report))}\n`,
    `${tallyOf(report)}. Seed ${seed}, ${seconds(durationMs)}.\n`,
    within(room.problems, problems, (problem) => `- **Could not finish:** ${escape(problem)}`),
    failing.length > 0 ? `### What fails the gate\n\n${within(room.failing, failing, inFull)}` : '',
    notChecked(report),
    suiteTable(report),
    folded(plural(count(warnings), 'warning'), within(room.warnings, warnings, inBrief)),
    folded(`${count(accepted)} accepted`, within(room.accepted, accepted, inBrief)),
  ]
    .filter(Boolean)
    .join('\n')
}
