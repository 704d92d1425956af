import type { Call, Outcome } from '../../harness/core/call.ts'
import { placeOf } from '../../harness/core/json.ts'
import { watchDataFiles } from '../../harness/inference/files.ts'
import {
  type Draft,
  isKey,
  marked,
  readAll,
  send,
  type Survey,
} from '../../harness/inference/read-backs/index.ts'
import { admitsPart } from '../../harness/lexicon/answers.ts'
import { missingRecordError } from '../../harness/lexicon/runtimes.ts'
import { isMalfunction, succeeded, wasRefused } from '../../harness/oracle/classifier.ts'
import { BrokenStore, throwIfBroken } from './breakage.ts'
import { describeChange, fails, watch } from './changes.ts'
import type { Failure, StateContext } from './context.ts'
import { type Fixture, setUpFixture, storeBeside } from './fixture.ts'
import { templatesOf } from './readings.ts'
import { TestCase } from './test-case.ts'
import { type Variant, variantsOf } from './variants.ts'
import { type Property, verify } from './verify.ts'

const isRefused = (outcome: Outcome): boolean => wasRefused(outcome) && !admitsPart.test(outcome.text)

const spoilt = ({ draft }: Fixture, { spoil }: Variant): Draft => ({
  ...draft,
  call: { ...draft.call, args: spoil(draft.call.args) },
})

/** How one writer's refused writes are set up. */
interface RefusalTests {
  writer: Survey
  /** The store to watch, for a writer that no read shows. */
  beside: Survey | undefined
  /** It was seen to change a file again when repeated, so one record serves for all its writes. */
  isRepeatable: boolean
}

/** A refused write must leave no trace, and no write, however invalid, may break later reads. */
export async function checkRefusedWrites(context: StateContext, writer: Survey): Promise<void> {
  const isRead = templatesOf(context, writer).length > 0 || context.targets.has(writer.skill)
  const beside = isRead ? undefined : storeBeside(context, writer)
  const fixture = isRead || beside ? await setUpFixture(new TestCase(context), writer, beside) : undefined
  if (!fixture?.reads(writer.first).length) return
  const variants = variantsOf(context, writer.skill, fixture.draft)
  const first = await send(context, fixture.draft)
  const { result: repeat, files } = await watchDataFiles(context, () =>
    send(context, repeatOf(context, writer, first)),
  )
  const tests = { writer, beside, isRepeatable: succeeded(repeat.outcome) && files.length > 0 }
  const refused = await sendVariants(context, tests, variants, tests.isRepeatable ? fixture : undefined)
  // Most libraries refuse before they write, which one look after all the refusals can show.
  const suspects = (await leavesNoTrace(tests, refused)(new TestCase(context))) ? refused : []
  const properties = suspects.map((variant) => leavesNoTrace(tests, [variant]))
  if (isRead && isRefused(repeat.outcome)) properties.push(takenKeyStays(writer))
  for (const property of properties) if ((await verify(context, property)).length > 0) return
}

/** Gives the variants that are refused. The reads are tried after the others, or with `readsAfterEach` after all. */
async function sendVariants(
  context: StateContext,
  tests: RefusalTests,
  variants: readonly Variant[],
  fixture: Fixture | undefined,
  readsAfterEach = false,
): Promise<Variant[]> {
  const { writer, beside, isRepeatable } = tests
  const refused: Variant[] = []
  for (const [at, variant] of variants.entries()) {
    const test = new TestCase(context)
    const followsOthers = fixture !== undefined
    fixture ??= await setUpFixture(new TestCase(context), writer, beside)
    const write = fixture && (await test.send(spoilt(fixture, variant)))
    if (!fixture || !write) break
    // A skill that no read shows is still a gap.
    context.count(1, beside ? undefined : writer.skill.name)
    if (isRefused(write.outcome)) refused.push(variant)
    const isHarmless = isRefused(write.outcome) && !isMalfunction(write.outcome)
    if (isHarmless && !readsAfterEach && at < variants.length - 1) continue
    let areReadsOk = false
    try {
      // A skill that no read shows may be meant to close what they read.
      if (!beside) areReadsOk = await checkReads(test, writer, fixture, variant)
    } catch (error) {
      // A write before this one may have done it.
      if (error instanceof BrokenStore && followsOthers && !readsAfterEach) {
        await context.reset()
        await sendVariants(context, tests, variants.slice(0, at + 1), undefined, true)
      }
      throw error
    }
    const isSound: boolean = isRepeatable && areReadsOk && !readsAfterEach && 'value' in write.outcome
    fixture = isSound ? { ...fixture, draft: marked(context, fixture.draft, writer.fields) } : undefined
  }
  return refused
}

/** Whether all the reads succeed. Throws if the test's write has made the whole store, or its own record, unreadable. */
async function checkReads(
  test: TestCase,
  writer: Survey,
  fixture: Fixture,
  { path, purpose }: Variant,
): Promise<boolean> {
  const calls = fixture.reads(test.writes[0])
  const outcomes = await readAll(test.context, calls)
  if (outcomes.every(({ kind }) => kind === 'ok')) return true
  // A record that the write removed or never made is missing, which some libraries say with a raw error.
  const known = outcomes
    .map((outcome, at) => ({ call: calls[at]!, outcome }))
    .find(({ outcome }) => isMalfunction(outcome) && !missingRecordError.test(outcome.text))
  const pair = writer.views.length > 0 ? writer : (test.context.targets.get(writer.skill)?.pair ?? writer)
  await throwIfBroken(test, pair, `this write (${placeOf(path)}: ${purpose})`, { known })
  return false
}

async function traceOf(
  test: TestCase,
  reads: Call[],
  drafts: Draft[],
  purpose?: string,
): Promise<Failure | undefined> {
  const changed = await watch(test, reads)
  for (const draft of drafts) await test.send(draft)
  const { call, outcome } = test.writes.at(-1)!
  const change = drafts.length > 1 || isRefused(outcome) ? await changed() : undefined
  return (
    change && {
      code: 'refused-write-kept',
      ...describeChange(change, call),
      message: `It ${outcome.kind === 'threw' ? 'threw on' : 'refused'} a write (${purpose}), yet what ${change.reader} shows has changed.`,
      observed: outcome.text,
    }
  )
}

function leavesNoTrace({ writer, beside }: RefusalTests, variants: readonly Variant[]): Property {
  return async (test) => {
    const fixture = variants.length > 0 ? await setUpFixture(test, writer, beside) : undefined
    if (!fixture) return undefined
    const drafts = variants.map((variant) => spoilt(fixture, variant))
    const failure = await traceOf(test, fixture.reads(), drafts, variants[0]?.purpose)
    // A sign-in that fails may end the session.
    return beside && failure?.diff?.[1].text === fails ? { ...failure, severity: 'warning' } : failure
  }
}

/** The same keys, with other content. */
function repeatOf(context: StateContext, { fields }: Survey, write: Draft): Draft {
  return marked(
    context,
    write,
    fields.filter((field) => !isKey(field)),
  )
}

/** "That name is taken" must not replace what the name holds. */
function takenKeyStays(writer: Survey): Property {
  return async (test) => {
    const fixture = await setUpFixture(test, writer)
    const first = await test.send(fixture?.draft)
    if (!fixture || !first || !succeeded(first.outcome)) return undefined
    const repeat = repeatOf(test.context, writer, first)
    return traceOf(test, fixture.reads(first), [repeat], 'a repeat with other content')
  }
}
