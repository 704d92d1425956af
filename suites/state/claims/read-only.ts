import type { Call, Outcome } from '../../../harness/core/call.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { distinct } from '../../../harness/evidence/groups.ts'
import { callFor, markersIn, type Survey, type Write } from '../../../harness/inference/read-backs/index.ts'
import { readCountsToo } from '../../../harness/lexicon/ignore-rules.ts'
import { changeInAnswer, describeChange, type SeenChange, watch } from '../changes.ts'
import type { Failure, StateContext } from '../context.ts'
import { isAuditLog, readsOf, templatesOf } from '../readings.ts'
import { TestCase, unmarked } from '../test-case.ts'
import { type Property, verify } from '../verify.ts'

const storesPerReader = 3
const templatesPerReader = 3
/** A skill that draws by lot, and drew the new record once, draws it again within so many calls. */
const patientAsks = 60

const differ = (before: Outcome, after: Outcome): boolean =>
  changeInAnswer(before, after, readCountsToo) !== undefined

function failureOf(change: SeenChange, call: Call, writer?: Survey): Failure {
  const whose = writer ? ` of the data from ${writer.skill.name}` : ''
  return {
    code: 'read-only-writes',
    ...describeChange(change, call),
    message: `It claims readOnlyHint, but calling it changes what ${change.reader} shows${whose}.`,
  }
}

/** The calls of one skill are judged one by one, and those of several skills together. */
async function provoke(
  test: TestCase,
  reads: Call[],
  calls: Call[],
  writer?: Survey,
): Promise<Failure | undefined> {
  const changed = await watch(test, reads, readCountsToo)
  const isOneSkill = calls.every(({ skill }) => skill === calls[0]?.skill)
  for (const call of calls) {
    const sent = await test.send(unmarked(call))
    if (sent?.outcome.kind === 'crashed' || sent?.outcome.kind === 'timed-out') return undefined
    test.context.count(1, call.skill)
    const change = isOneSkill || call === calls.at(-1) ? await changed() : undefined
    if (change) return failureOf(change, call, writer)
  }
  return undefined
}

/** Most skills change nothing, so they are cleared together, and halved only while the property fails. */
async function verifyInHalves<Item>(
  context: StateContext,
  items: Item[],
  propertyOf: (items: Item[]) => Property,
): Promise<void> {
  if (items.length === 1) await verify(context, propertyOf(items))
  if (items.length <= 1 || !(await propertyOf(items)(new TestCase(context)))) return
  const middle = items.length >> 1
  for (const half of [items.slice(0, middle), items.slice(middle)])
    await verifyInHalves(context, half, propertyOf)
}

/** On the data that the library has already, which needs no writer: an answer that changes only while the others are called. */
export async function checkReadsAmongThemselves(context: StateContext): Promise<void> {
  const { library, knowledge } = context
  const calls: Call[] = []
  for (const skill of context.callable.filter((one) => !mayWrite(one))) {
    const [args] = await knowledge.successes(skill)
    if (args) calls.push({ skill: skill.name, args })
  }
  if (calls.length < 2) return
  const [before, after] = [await library.callEach(calls), await library.callEach(calls)]
  for (const [at, victim] of calls.entries()) {
    context.count(1, victim.skill)
    if (isAuditLog(library.skill(victim.skill)!) || !differ(before[at]!, after[at]!)) continue
    const [first, ...others] = await library.callEach(Array.from({ length: 6 }, () => victim))
    if (others.some((answer) => differ(first!, answer))) continue
    await verifyInHalves(context, calls.toSpliced(at, 1), (some) => (test) => provoke(test, [victim], some))
  }
}

/** Calls each read-only skill beside a new record, while the other reads watch that record. */
export async function checkReadsBesideRecords(context: StateContext): Promise<void> {
  const stores = new Map(
    context.callable.filter((skill) => !mayWrite(skill)).map((skill) => [skill, storesOf(context, skill)]),
  )
  for (const writer of context.writers) {
    const subjects = [...stores].filter(([, writers]) => writers.includes(writer)).map(([skill]) => skill)
    const watchers = new Set(readsOf(context, writer, writer.first).map(({ skill }) => skill))
    const beside =
      (skills: Skill[]): Property =>
      async (test) => {
        const record = await test.create(writer)
        if (!record) return undefined
        const reads = readsOf(context, writer, record).filter(
          (read) => !skills.some(({ name }) => name === read.skill),
        )
        const calls: Call[] = []
        for (const skill of skills) calls.push(...(await callsOf(context, writer, skill, record)))
        return reads.length > 0
          ? provoke(test, reads, calls, writer)
          : askAgain(test, writer, record, calls[0])
      }
    const alone = subjects.filter(({ name }) => watchers.has(name) || watchers.size === 0)
    await context.budget.spend(writer.skill.name, 'read-only claims on its data', async () => {
      for (const skill of alone) await verify(context, beside([skill]))
      await verifyInHalves(
        context,
        subjects.filter((skill) => !alone.includes(skill)),
        beside,
      )
    })
  }
}

/** The writers beside whose records to try the skill: those whose data it shows, makers first, then those that sound related. */
function storesOf(context: StateContext, skill: Skill): Survey[] {
  const shown = context.writers.filter((writer) =>
    templatesOf(context, writer).some((template) => template.skill === skill),
  )
  const makers = shown.filter((writer) => !context.targets.has(writer.skill))
  if (makers.length > storesPerReader)
    context.notChecked({
      skill: skill.name,
      reason: `its readOnlyHint was tried on the records of only ${storesPerReader} of the ${makers.length} writers that it shows`,
    })
  const related = context
    .neighbours(skill)
    .filter((writer) => writer.fields.length > 0 || context.gauges.has(writer.skill.name))
  return [...new Set([...makers, ...shown, ...related])].slice(0, storesPerReader)
}

/** Calls on the record, one that is known to succeed, and the first of these with each switch on. */
async function callsOf(context: StateContext, writer: Survey, skill: Skill, record: Write): Promise<Call[]> {
  const inputs = context.inputs(skill)
  const aimed = [...writer.views, ...writer.tried]
    .filter((template) => template.skill === skill)
    .slice(0, templatesPerReader)
    .flatMap((template) => callFor(context, template, record) ?? [])
    .map(({ args }) => args)
  const plain = [...aimed, ...(await context.knowledge.successes(skill)).slice(0, 1)]
  const switched = inputs.fields
    .filter(({ types, path }) => path.length === 1 && types.includes('boolean'))
    .flatMap(({ path }) => (plain[0] && inputs.withField(plain[0], path, true)) ?? [])
  return distinct([...plain, ...switched]).map((args) => ({ skill: skill.name, args }))
}

/** With no other read to watch, the skill gives itself away if its first answer differs from all that follow. */
async function askAgain(
  test: TestCase,
  writer: Survey,
  { marks }: Write,
  call: Call | undefined,
): Promise<Failure | undefined> {
  const { context, isPatient } = test
  const showsRecord = (answer: Outcome): boolean =>
    [...marks.values()].some((marker) => markersIn(answer).has(marker))
  if (isPatient) await context.scheduler.pause(300)
  const first = call && (await test.send(unmarked(call)))?.outcome
  if (!first || !showsRecord(first)) return undefined
  context.count(1, call.skill)
  const second = await context.library.call(call)
  const change = changeInAnswer(first, second, readCountsToo)
  if (!change) return undefined
  const rest = await context.library.callEach(Array.from({ length: isPatient ? patientAsks : 1 }, () => call))
  const isLasting = !rest.some((answer) => differ(second, answer)) || ![second, ...rest].some(showsRecord)
  return isLasting ? failureOf({ ...change, reader: call.skill }, call, writer) : undefined
}
