import { setTimeout as sleep } from 'node:timers/promises'
import type { Call, Outcome } from '../../../harness/core/call.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import {
  callFor,
  historyOf,
  type Survey,
  type Write,
  writeOne,
} from '../../../harness/inference/read-backs/index.ts'
import { severityOf } from '../counters.ts'
import { readCountsToo } from '../../../harness/lexicon/ignore-rules.ts'
import { readsOf } from '../fixture.ts'
import type { StateContext } from '../context.ts'
import { type Change, changeOf, compare, confirmedByWatching, type Pace, watch } from '../watch.ts'

interface Evidence {
  change: Change
  call: Call
  record: Write
}

const storesPerReader = 3
const templatesPerReader = 3
const settleMs = 300
/** A skill that draws by lot, and drew the new record twice at once, draws it again within so many calls. */
const carefulAsks = 60

/** Calls each read-only skill beside a new record, while the other reads watch that record. */
export async function checkReadOnly(context: StateContext): Promise<void> {
  const guilty = new Set<Skill>()
  for (const [writer, subjects] of assign(context))
    await context.budget.spend(writer.skill.name, 'read-only claims on its data', () =>
      checkBeside(context, writer, subjects, guilty),
    )
}

async function checkBeside(
  context: StateContext,
  writer: Survey,
  subjects: Skill[],
  guilty: Set<Skill>,
): Promise<void> {
  const watchers = new Set(readsOf(context, writer, writer.first).map(({ skill }) => skill))
  const others = subjects.filter(({ name }) => !watchers.has(name))
  // Most skills have nothing to do with this store, and are cleared together.
  const doubted =
    watchers.size > 0 && others.length > 1 && !(await provoke(context, writer, others, 'quick')) ? [] : others
  for (const skill of [...subjects.filter(({ name }) => watchers.has(name)), ...doubted]) {
    if (guilty.has(skill)) continue
    const isWatched = watchers.size > Number(watchers.has(skill.name))
    const found = await confirmedByWatching((pace) =>
      isWatched ? provoke(context, writer, [skill], pace) : askAgain(context, writer, skill, pace),
    )
    if (!found) continue
    guilty.add(skill)
    context.report({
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
function assign(context: StateContext): Map<Survey, Skill[]> {
  const holdsData = ({ fields, skill }: Survey): boolean =>
    fields.length > 0 || context.gauges.has(skill.name)
  const shown = context.writers.flatMap((writer) =>
    [...writer.views, ...(context.gauges.get(writer.skill.name) ?? [])].map(({ skill }) => ({
      skill,
      writer,
    })),
  )
  const bySkill = groupBy(shown, ({ skill }) => skill)
  const subjects = new Map<Survey, Skill[]>()
  for (const skill of context.callable.filter((skill) => !mayWrite(skill))) {
    const writers = new Set([
      ...(bySkill.get(skill) ?? []).map(({ writer }) => writer),
      ...context.neighbours(skill).filter(holdsData),
    ])
    for (const writer of [...writers].slice(0, storesPerReader))
      subjects.set(writer, [...(subjects.get(writer) ?? []), skill])
  }
  return subjects
}

/** Calls on the record, one that is known to succeed, and the first of these with each switch on. */
async function callsOf(context: StateContext, writer: Survey, skill: Skill, record: Write): Promise<Call[]> {
  const templates = [...writer.views, ...writer.tried]
    .filter((template) => template.skill === skill)
    .slice(0, templatesPerReader)
  const known = (await context.knowledge.successes(skill))
    .slice(0, 1)
    .map((args) => ({ skill: skill.name, args }))
  const calls = [...templates.flatMap((template) => callFor(context, template, record) ?? []), ...known]
  const inputs = context.inputs(skill)
  const switched = inputs.fields
    .filter(({ types, path }) => path.length === 1 && types.includes('boolean'))
    .flatMap(({ path }) => (calls[0] && inputs.withField(calls[0].args, path, true)) ?? [])
  const all = [...calls, ...switched.map((args) => ({ skill: skill.name, args }))]
  return [...new Map(all.map((call) => [JSON.stringify(call), call])).values()]
}

async function provoke(
  context: StateContext,
  writer: Survey,
  skills: Skill[],
  pace: Pace,
): Promise<Evidence | undefined> {
  const record = await writeOne(context, writer)
  if (!record) return undefined
  const reads = readsOf(context, writer, record).filter(
    (read) => !skills.some(({ name }) => name === read.skill),
  )
  const changed = await watch(context, reads, pace, readCountsToo)
  const calls: Call[] = []
  for (const skill of skills) calls.push(...(await callsOf(context, writer, skill, record)))
  for (const { skill } of calls) context.count(1, skill)
  for (const batch of pace === 'quick' ? [calls] : calls.map((call) => [call])) {
    const outcomes = await context.library.callEach(batch)
    if (outcomes.some(({ kind }) => kind === 'crashed' || kind === 'timed-out')) return undefined
    const change = await changed()
    if (change && batch[0]) return { change, call: batch[0], record }
  }
  return undefined
}

/** With no other read to watch, the skill gives itself away if its first answer differs from all that follow. */
async function askAgain(
  context: StateContext,
  writer: Survey,
  skill: Skill,
  pace: Pace,
): Promise<Evidence | undefined> {
  const record = await writeOne(context, writer)
  const [call] = record ? await callsOf(context, writer, skill, record) : []
  if (!record || !call) return undefined
  if (pace === 'careful') await sleep(settleMs)
  const answers: Outcome[] = []
  while (answers.length < (pace === 'careful' ? carefulAsks : 3))
    answers.push(await context.library.call(call))
  const [first, second, ...rest] = answers as [Outcome, Outcome, ...Outcome[]]
  const showsRecord = ({ kind, text }: Outcome): boolean =>
    kind === 'ok' && [...record.marks.values()].some((marker) => text.includes(marker))
  if (!showsRecord(first)) return undefined
  context.count(1, skill.name)
  const sides = compare(first, second, readCountsToo)
  const settles = rest.every((answer) => compare(second, answer, readCountsToo).flat().length === 0)
  const isTaken = ![second, ...rest].some(showsRecord)
  return sides.flat().length > 0 && (settles || isTaken)
    ? { change: changeOf(skill.name, sides), call, record }
    : undefined
}
