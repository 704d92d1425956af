import { GateError } from '../core/errors.ts'
import type { Exhibit, Report, SkillReport, SuiteReport } from '../core/report.ts'
import { distinct, groupBy, sumOf } from '../evidence/groups.ts'
import { calledByNoSuite, inAnotherShard, nothingToCheck, notNamed } from '../core/reasons.ts'
import { noCallMade, tooFewSucceeded } from './coverage.ts'
import { tellsOf } from './incidents.ts'
import { verdictOf } from './verdict.ts'

const gravity: SuiteReport['status'][] = ['failed', 'errored', 'passed', 'skipped']

type Parts<Item> = [Item, ...Item[]]

/** The parts of each thing, from every shard. */
function gather<Item>(items: Item[], keyOf: (item: Item) => string): Parts<Item>[] {
  return [...groupBy(items, keyOf).values()] as Parts<Item>[]
}

function mergeExhibit(parts: Parts<Exhibit>): Exhibit {
  const [first] = parts
  const rows = parts.flatMap((part) => (part.kind === 'table' ? part.rows : []))
  return first.kind === 'table' ? { ...first, rows: distinct(rows) } : first
}

const identityOf = (exhibit: Exhibit): string =>
  exhibit.kind === 'table' ? exhibit.title : JSON.stringify(exhibit)

function mergeSuite(parts: SuiteReport[]): SuiteReport {
  const rank = ({ status, reason }: SuiteReport): number =>
    gravity.indexOf(status) + Number(reason === inAnotherShard)
  const [gravest] = parts.toSorted((a, b) => rank(a) - rank(b)) as [SuiteReport]
  const cases = sumOf(parts, (part) => part.cases)
  const exhibits = parts.flatMap((part) => part.exhibits)
  const counts = groupBy(
    parts.flatMap(({ skills }) => Object.entries(skills)),
    ([skill]) => skill,
  )
  return {
    ...gravest,
    ...(gravest.status === 'passed' && cases === 0 ? { status: 'skipped', reason: nothingToCheck } : {}),
    cases,
    durationMs: sumOf(parts, (part) => part.durationMs),
    skills: Object.fromEntries(
      [...counts].map(([skill, entries]) => [skill, sumOf(entries, ([, count]) => count)]),
    ),
    fixed: parts.some(({ fixed }) => fixed) ? distinct(parts.flatMap(({ fixed = [] }) => fixed)) : undefined,
    gaps: distinct(parts.flatMap((part) => part.gaps)),
    exhibits: gather(exhibits, identityOf).map(mergeExhibit),
  }
}

function mergeSkill(parts: SkillReport[]): SkillReport {
  const [best] = parts.toSorted((a, b) => b.succeeded - a.succeeded || b.calls - a.calls) as [SkillReport]
  return {
    ...best,
    calls: sumOf(parts, (part) => part.calls),
    succeeded: sumOf(parts, (part) => part.succeeded),
  }
}

/** What keeps these reports from being the whole of one run. */
function mismatches(reports: readonly Report[]): string[] {
  const count = Math.max(...reports.map(({ shard }) => shard?.count ?? 1))
  const indexes = Array.from({ length: count }, (_, at) => at + 1)
  const timesSeen = (index: number): number =>
    reports.filter(({ shard }) => (shard?.index ?? 1) === index).length
  const started = reports.filter(({ skills }) => skills.length > 0)
  const aspects: Record<string, (report: Report) => unknown> = {
    'number of shards': ({ shard }) => shard?.count,
    seed: ({ seed }) => seed,
    library: ({ library, skills }) => [library, skills.map(({ name }) => name)],
    'choice of suites': ({ suites }) => suites.map(({ reason }) => reason === notNamed),
  }
  return [
    ...indexes
      .filter((index) => timesSeen(index) === 0)
      .map((index) => `Shard ${index} of ${count} is missing.`),
    ...indexes
      .filter((index) => timesSeen(index) > 1)
      .map((index) => `Shard ${index} of ${count} was given more than once.`),
    ...Object.entries(aspects).flatMap(([aspect, of]) =>
      distinct(started.map(of)).length > 1 ? `The reports are not of one run: their ${aspect} differs.` : [],
    ),
  ]
}

/** The report of a single run, from those of its shards. */
export function mergeReports(reports: readonly Report[]): Report {
  const [first] = reports
  if (!first) throw new GateError('There is no report to merge.')
  const allSuites = reports.flatMap((report) => report.suites)
  const suites = gather(allSuites, ({ name }) => name).map(mergeSuite)
  const allSkills = reports.flatMap((report) => report.skills)
  const skills = gather(allSkills, ({ name }) => name).map(mergeSkill)
  const allFindings = reports.flatMap((report) => report.findings)
  const distinctFindings = gather(allFindings, ({ id }) => id).map(
    (alike) => alike.find(({ severity }) => severity === 'error') ?? alike[0],
  )
  // A shard cannot know that the crash or raw error that its suite met in passing is another shard's finding.
  const fuzzed = distinctFindings.filter(({ suite }) => suite === 'arguments')
  const findings = distinctFindings.filter(
    (finding) =>
      finding.suite === 'arguments' ||
      !fuzzed.some(
        (other) => other.code === finding.code && other.skill === finding.skill && tellsOf(other, finding),
      ),
  )
  const strict = reports.some((report) => report.strict)
  const wereNamed = suites.some(({ reason }) => reason === notNamed)
  const idle = suites.filter(
    ({ status, reason }) =>
      wereNamed && status === 'skipped' && reason !== notNamed && reason !== inAnotherShard,
  )
  // One shard may well make no call, but the whole run must.
  const calledNothing =
    !wereNamed &&
    skills.every(({ calls }) => calls === 0) &&
    skills.some(({ notCalled }) => notCalled === calledByNoSuite)
  const problems = distinct([
    ...mismatches(reports),
    ...reports.flatMap((report) => report.problems),
    ...(calledNothing ? [noCallMade] : []),
    ...[tooFewSucceeded({ skills, suites, strict }) ?? []].flat(),
    ...idle.map(({ name, reason }) => `${name} could not be checked: ${reason}`),
  ])
  return {
    ...first,
    verdict: verdictOf({ findings, problems, strict }),
    strict,
    shard: undefined,
    coverage: undefined,
    problems,
    notes: distinct(reports.flatMap((report) => report.notes)),
    durationMs: Math.max(...reports.map((report) => report.durationMs)),
    suites,
    skills,
    findings: suites.flatMap(({ name }) => findings.filter(({ suite }) => suite === name)),
  }
}
