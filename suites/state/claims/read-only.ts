import { setTimeout as sleep } from 'node:timers/promises'
import type { Call, Outcome } from '../../../harness/core/call.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import {
  aimAt,
  historyOf,
  type Survey,
  type Write,
  writeOne,
} from '../../../harness/inference/read-backs/index.ts'
import { severityOf } from '../counters.ts'
import { readCountsToo } from '../excuses.ts'
import { readsOf } from '../stage.ts'
import type { Study } from '../study.ts'
import { type Change, changeOf, compare, confirmedByWatching, type Pace, watch } from '../watch.ts'

interface Evidence {
  change: Change
  call: Call
  record: Write
}

const storesPerReader = 3
const aimsPerReader = 3
const settleMs = 300
/** A skill that draws by lot, and drew the new record twice at once, draws it again within so many calls. */
const carefulAsks = 60

/** Calls each read-only skill beside a new record, while the other reads watch that record. */
export async function checkReadOnly(study: Study): Promise<void> {
  const guilty = new Set<Skill>()
  for (const [writer, subjects] of assign(study))
    await study.budget.spend(writer.skill.name, 'read-only claims on its data', () =>
      checkBeside(study, writer, subjects, guilty),
    )
}

async function checkBeside(
  study: Study,
  writer: Survey,
  subjects: Skill[],
  guilty: Set<Skill>,
): Promise<void> {
  const watchers = new Set(readsOf(study, writer, writer.first).map(({ skill }) => skill))
  const others = subjects.filter(({ name }) => !watchers.has(name))
  // Most skills have nothing to do with this store, and are cleared together.
  const doubted =
    watchers.size > 0 && others.length > 1 && !(await provoke(study, writer, others, 'quick')) ? [] : others
  for (const skill of [...subjects.filter(({ name }) => watchers.has(name)), ...doubted]) {
    if (guilty.has(skill)) continue
    const isWatched = watchers.size > Number(watchers.has(skill.name))
    const found = await confirmedByWatching((pace) =>
      isWatched ? provoke(study, writer, [skill], pace) : askAgain(study, writer, skill, pace),
    )
    if (!found) continue
    guilty.add(skill)
    study.report({
      code: 'read-only-writes',
      severity: severityOf(found.change, found.call),
      skill: skill.name,
      message: `It claims readOnlyHint, but calling it changes what ${found.change.reader} shows of the data from ${writer.skill.name}.`,
      input: found.call.args,
      diff: found.change.diff,
      reproduction: { before: historyOf(found.record) },
    })
  }
}

/** The read-only skills to try beside each writer: those that show its data, then those that sound related. */
function assign(study: Study): Map<Survey, Skill[]> {
  const holdsData = ({ fields, skill }: Survey): boolean => fields.length > 0 || study.gauges.has(skill.name)
  const shown = study.writers.flatMap((writer) =>
    [...writer.views, ...(study.gauges.get(writer.skill.name) ?? [])].map(({ skill }) => ({ skill, writer })),
  )
  const bySkill = groupBy(shown, ({ skill }) => skill)
  const subjects = new Map<Survey, Skill[]>()
  for (const skill of study.callable.filter((skill) => !mayWrite(skill))) {
    const writers = new Set([
      ...(bySkill.get(skill) ?? []).map(({ writer }) => writer),
      ...study.neighbours(skill).filter(holdsData),
    ])
    for (const writer of [...writers].slice(0, storesPerReader))
      subjects.set(writer, [...(subjects.get(writer) ?? []), skill])
  }
  return subjects
}

/** Calls on the record, one that is known to succeed, and the first of these with each switch on. */
async function callsOf(study: Study, writer: Survey, skill: Skill, record: Write): Promise<Call[]> {
  const aims = [...writer.views, ...writer.tried].filter((aim) => aim.skill === skill).slice(0, aimsPerReader)
  const known = (await study.knowledge.successes(skill))
    .slice(0, 1)
    .map((args) => ({ skill: skill.name, args }))
  const calls = [...aims.flatMap((aim) => aimAt(study, aim, record) ?? []), ...known]
  const inputs = study.inputs(skill)
  const switched = inputs.fields
    .filter(({ types, path }) => path.length === 1 && types.includes('boolean'))
    .flatMap(({ path }) => (calls[0] && inputs.withField(calls[0].args, path, true)) ?? [])
  const all = [...calls, ...switched.map((args) => ({ skill: skill.name, args }))]
  return [...new Map(all.map((call) => [JSON.stringify(call), call])).values()]
}

async function provoke(
  study: Study,
  writer: Survey,
  skills: Skill[],
  pace: Pace,
): Promise<Evidence | undefined> {
  const record = await writeOne(study, writer)
  if (!record) return undefined
  const reads = readsOf(study, writer, record).filter(
    (read) => !skills.some(({ name }) => name === read.skill),
  )
  const changed = await watch(study, reads, pace, readCountsToo)
  const calls: Call[] = []
  for (const skill of skills) calls.push(...(await callsOf(study, writer, skill, record)))
  for (const { skill } of calls) study.count(1, skill)
  for (const batch of pace === 'quick' ? [calls] : calls.map((call) => [call])) {
    const outcomes = await study.library.callEach(batch)
    if (outcomes.some(({ kind }) => kind === 'crashed' || kind === 'timed-out')) return undefined
    const change = await changed()
    if (change && batch[0]) return { change, call: batch[0], record }
  }
  return undefined
}

/** With no other read to watch, the skill gives itself away if its first answer differs from all that follow. */
async function askAgain(
  study: Study,
  writer: Survey,
  skill: Skill,
  pace: Pace,
): Promise<Evidence | undefined> {
  const record = await writeOne(study, writer)
  const [call] = record ? await callsOf(study, writer, skill, record) : []
  if (!record || !call) return undefined
  if (pace === 'careful') await sleep(settleMs)
  const answers: Outcome[] = []
  while (answers.length < (pace === 'careful' ? carefulAsks : 3)) answers.push(await study.library.call(call))
  const [first, second, ...rest] = answers as [Outcome, Outcome, ...Outcome[]]
  const showsRecord = ({ kind, text }: Outcome): boolean =>
    kind === 'ok' && [...record.marks.values()].some((marker) => text.includes(marker))
  if (!showsRecord(first)) return undefined
  study.count(1, skill.name)
  const sides = compare(first, second, readCountsToo)
  const settles = rest.every((answer) => compare(second, answer, readCountsToo).flat().length === 0)
  const isTaken = ![second, ...rest].some(showsRecord)
  return sides.flat().length > 0 && (settles || isTaken)
    ? { change: changeOf(skill.name, sides), call, record }
    : undefined
}
