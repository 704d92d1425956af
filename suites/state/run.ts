import { mayWrite, type Skill } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { roleOf } from '../../harness/inference/effects.ts'
import { watchDataFiles } from '../../harness/inference/files.ts'
import { findPairs, relatedAmong, type Survey, writeOne } from '../../harness/inference/read-backs/index.ts'
import { checkBadFiles } from './bad-files.ts'
import { recover } from './breakage.ts'
import { Budget } from './budget.ts'
import { withEffects } from './changes.ts'
import { checkConfirmation } from './claims/confirmation.ts'
import { areAllWrites, checkFilesOfReads } from './claims/files.ts'
import { checkIdempotent } from './claims/idempotent.ts'
import { checkReadsAmongThemselves, checkReadsBesideRecords } from './claims/read-only.ts'
import type { Code } from './codes.ts'
import type { StateContext } from './context.ts'
import { checkDeclared } from './declared.ts'
import { checkDurability } from './durability.ts'
import { checkOverlappingReads } from './overlapping-reads.ts'
import { checkRaces } from './races/index.ts'
import { templatesOf } from './readings.ts'
import { checkRecords } from './records/index.ts'
import { checkRefusedWrites } from './refused-writes.ts'
import { Scheduler } from './scheduler.ts'
import { checkEditing, checkText } from './text/index.ts'

const nearestWriters = 12

type Check = (context: StateContext, writer: Survey) => Promise<void>

export async function run(suite: SuiteContext<Code>): Promise<void> {
  suite.progress('finding which reads show which writes')
  const budget = new Budget(Math.min(suite.settings.state.timeLimit, suite.timeLeftMs()))
  const { result: found, files } = await watchDataFiles(suite, () =>
    findPairs(suite, (skill) => budget.mayDiscover(skill)),
  )
  // With no writer, an earlier suite may have handed its session on.
  const readsMayHaveWritten = found.writers.length === 0 || !areAllWrites(suite, files)
  // What an imitation of a service keeps says nothing about the library.
  const imitated = found.writers.filter(({ skill }) => suite.instruments.upstreams.isImitated(skill.name))
  for (const { skill } of imitated)
    suite.notChecked({ skill: skill.name, reason: 'it writes to a mock that keeps no real state' })
  found.writers = found.writers.filter((writer) => !imitated.includes(writer))
  const surveys = new Map(found.writers.map((writer) => [writer.skill, writer]))
  const related = relatedAmong([...surveys.keys()], found.callable, suite.inputs)
  const checked = new Set<string | undefined>(imitated.map(({ skill }) => skill.name))
  const context: StateContext = {
    ...suite,
    ...found,
    writers: [],
    budget,
    scheduler: new Scheduler(),
    gauges: new Map(),
    slowlyRaced: new Set(),
    neighbours: (skill) => related(skill, nearestWriters).flatMap((writer) => surveys.get(writer) ?? []),
    count(cases, skill) {
      checked.add(skill)
      suite.count(cases, skill)
    },
  }
  const checkWriter = async (writer: Survey, what: string, checks: Check[]): Promise<void> => {
    context.progress(`${what}: ${writer.skill.name}`)
    for (const check of checks)
      await budget.spend(writer.skill.name, what, () =>
        check(context, writer).catch((error) => recover(context, error)),
      )
  }
  // While one store is given time to catch up, the next is checked. A writer with no known store might touch any.
  const byStore = async (writers: Survey[], check: (writer: Survey) => Promise<void>): Promise<void> => {
    const inTurn = (some: Survey[]) => async (): Promise<void> => {
      for (const writer of some) await check(writer)
    }
    const stores = storesOf(context, writers)
    await context.scheduler.runAll(stores.map(inTurn))
    await inTurn(writers.filter((writer) => !stores.flat().includes(writer)))()
  }
  const forEachWriter = async (what: string, ...checks: Check[]): Promise<void> => {
    for (const writer of context.writers) await checkWriter(writer, what, checks)
  }

  const others = found.callable.filter((skill) => !surveys.has(skill) && suite.claim(skill))
  for (const skill of others.filter((one) => roleOf(one) === 'reads'))
    await budget.spend(skill.name, 'reads at once', () => checkOverlappingReads(suite, skill))
  // Races tell the most, so they come first. What may spoil the store or bloat its listings comes last.
  await byStore(found.writers, async (writer) => {
    if (!suite.claim(writer.skill)) return
    context.writers.push(writer)
    await checkWriter(writer, 'writes at once', [checkDeclared, checkRaces])
  })
  context.writers = found.writers.filter((writer) => context.writers.includes(writer))
  await byStore(context.writers, (writer) => checkWriter(writer, 'changes to records', [checkRecords]))
  await checkReadsBesideRecords(context)
  await budget.spend(undefined, 'side effects of reads', () => checkReadsAmongThemselves(context))
  await forEachWriter('claims', checkIdempotent, checkConfirmation)
  await budget.spend(undefined, 'writes across a restart', () => checkDurability(context))
  await forEachWriter('refused writes', checkBadFiles, checkRefusedWrites)
  await forEachWriter('awkward text', checkEditing, checkText)
  await budget.spend(undefined, 'files that reads change', () =>
    checkFilesOfReads(context, others, readsMayHaveWritten),
  )

  const readers = new Set(found.writers.flatMap((writer) => readersOf(context, writer)))
  await reportGaps(context, others, checked, readers)
  showPairs(context)
}

/** `others` are this worker's skills that were not surveyed as writers. */
async function reportGaps(
  context: StateContext,
  others: readonly Skill[],
  checked: ReadonlySet<string | undefined>,
  readers: ReadonlySet<string>,
): Promise<void> {
  const succeeded = new Map(context.writers.map((writer) => [writer.skill, writer]))
  const late = context.budget.gaps()
  const explained = new Set([...checked, ...readers, ...late.map(({ skill }) => skill)])
  for (const gap of late) context.notChecked(gap)
  // A replay asks about one skill, and must not call a finding gone that it had no time to look for.
  if (late.length > 0 && context.skills.length === 1)
    context.inconclusive('time ran out; raise "state.timeLimit" or --time-limit')
  for (const skill of [...succeeded.keys(), ...others]) {
    if (roleOf(skill) === 'reads' || explained.has(skill.name)) continue
    const writer = succeeded.get(skill)
    if (writer && (await seemsPure(context, writer))) continue
    const reason = writer
      ? 'no read was found that shows what it writes; allow one, or declare it in "state.pairs"'
      : 'no call to it succeeded; give it a case'
    context.notChecked({ skill: skill.name, reason })
  }
  if (!context.library.skills.some(mayWrite) || context.writers.some(({ skill }) => checked.has(skill.name)))
    return
  if (late.length > 0)
    return context.inconclusive(
      'time ran out before any write was read back; raise "state.timeLimit" or --time-limit',
    )
  context.inconclusive(
    context.callable.some(mayWrite)
      ? 'no write could be read back'
      : 'no skill that writes may be called; name one, and one that reads it back, with --allow',
  )
}

/** Nothing says that the skill writes, and it is seen to change no file and to make no request. */
async function seemsPure(context: StateContext, writer: Survey): Promise<boolean> {
  if (roleOf(writer.skill) === 'writes' || context.library.info.remote) return false
  const { result, files, requests } = await withEffects(context, () => writeOne(context, writer))
  return result !== undefined && files.length + requests.length === 0
}

function readersOf(context: StateContext, writer: Survey): string[] {
  return [...new Set(templatesOf(context, writer).map(({ skill }) => skill.name))]
}

/** The writers in groups that share no reader. Those that have none are left out. */
function storesOf(context: StateContext, writers: readonly Survey[]): Survey[][] {
  let stores: { readers: string[]; members: Survey[] }[] = []
  for (const writer of writers) {
    const readers = [writer, context.targets.get(writer.skill)?.pair ?? writer].flatMap((one) =>
      readersOf(context, one),
    )
    if (readers.length === 0) continue
    const shared = stores.filter((store) => store.readers.some((reader) => readers.includes(reader)))
    const joined = {
      readers: [...new Set([...readers, ...shared.flatMap((store) => store.readers)])],
      members: [...shared.flatMap(({ members }) => members), writer],
    }
    stores = [...stores.filter((store) => !shared.includes(store)), joined]
  }
  return stores.map(({ members }) => members)
}

function showPairs(context: StateContext): void {
  const rows = context.writers
    .map((writer) => [writer.skill.name, readersOf(context, writer).join(', ')])
    .filter(([, readers]) => readers)
  if (rows.length > 0)
    context.show({ kind: 'table', title: 'Write-and-read pairs', columns: ['writer', 'read back by'], rows })
}
