import type { Call, Outcome } from '../../harness/core/call.ts'
import { placeOf } from '../../harness/core/json.ts'
import { type Draft, isKey, marked, readAll, type Survey } from '../../harness/inference/read-backs/index.ts'
import { admitsPart } from '../../harness/lexicon/answers.ts'
import { missingRecordError } from '../../harness/lexicon/runtimes.ts'
import { isMalfunction, succeeded, wasRefused } from '../../harness/oracle/classifier.ts'
import { BrokenStore, throwIfBroken } from './breakage.ts'
import { describeChange, watch } from './changes.ts'
import type { Failure, StateContext } from './context.ts'
import { type Fixture, setUpFixture } from './fixture.ts'
import { TestCase } from './test-case.ts'
import { type Variant, variantsOf } from './variants.ts'
import { type Property, verify } from './verify.ts'

const isRefused = (outcome: Outcome): boolean => wasRefused(outcome) && !admitsPart.test(outcome.text)

const spoilt = ({ draft }: Fixture, { spoil }: Variant): Draft => ({
  ...draft,
  call: { ...draft.call, args: spoil(draft.call.args) },
})

/** A refused write must leave no trace, and no write, however invalid, may break later reads. */
export async function checkRefusedWrites(context: StateContext, writer: Survey): Promise<void> {
  const fixture = await setUpFixture(new TestCase(context), writer)
  if (!fixture?.reads(writer.first).length) return
  const refused = await sendVariants(context, writer, variantsOf(context, writer.skill, fixture.draft), false)
  // Most libraries refuse before they write, which one look after all the refusals can show.
  const suspects = (await leavesNoTrace(writer, refused)(new TestCase(context))) ? refused : []
  for (const property of [
    ...suspects.map((variant) => leavesNoTrace(writer, [variant])),
    takenKeyStays(writer),
  ])
    if ((await verify(context, property)).length > 0) return
}

/** Gives the variants that are refused. The reads are tried after the others, or with `readsAfterEach` after all. */
async function sendVariants(
  context: StateContext,
  writer: Survey,
  variants: readonly Variant[],
  readsAfterEach: boolean,
): Promise<Variant[]> {
  const refused: Variant[] = []
  let fixture: Fixture | undefined
  for (const [at, variant] of variants.entries()) {
    const test = new TestCase(context)
    const followsRefusal = fixture !== undefined
    fixture ??= await setUpFixture(new TestCase(context), writer)
    const write = fixture && (await test.send(spoilt(fixture, variant)))
    if (!fixture || !write) break
    context.count(1, writer.skill.name)
    if (isRefused(write.outcome)) refused.push(variant)
    if (
      isRefused(write.outcome) &&
      !isMalfunction(write.outcome) &&
      !readsAfterEach &&
      at < variants.length - 1
    )
      continue
    try {
      await checkReads(test, writer, fixture, variant)
    } catch (error) {
      // A refused write before this one may have done it.
      if (error instanceof BrokenStore && followsRefusal && !readsAfterEach)
        await context.reset().then(() => sendVariants(context, writer, variants.slice(0, at + 1), true))
      throw error
    }
    fixture = undefined
  }
  return refused
}

/** Throws if the test's write has made the whole store, or its own record, unreadable. */
async function checkReads(
  test: TestCase,
  writer: Survey,
  fixture: Fixture,
  { path, purpose }: Variant,
): Promise<void> {
  const calls = fixture.reads(test.writes[0])
  const outcomes = await readAll(test.context, calls)
  if (outcomes.every(({ kind }) => kind === 'ok')) return
  // A record that the write removed or never made is missing, which some libraries say with a raw error.
  const known = outcomes
    .map((outcome, at) => ({ call: calls[at]!, outcome }))
    .find(({ outcome }) => isMalfunction(outcome) && !missingRecordError.test(outcome.text))
  const pair = writer.views.length > 0 ? writer : (test.context.targets.get(writer.skill)?.pair ?? writer)
  await throwIfBroken(test, pair, `this write (${placeOf(path)}: ${purpose})`, { known })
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

function leavesNoTrace(writer: Survey, variants: readonly Variant[]): Property {
  return async (test) => {
    const fixture = variants.length > 0 ? await setUpFixture(test, writer) : undefined
    return (
      fixture &&
      traceOf(
        test,
        fixture.reads(),
        variants.map((variant) => spoilt(fixture, variant)),
        variants[0]?.purpose,
      )
    )
  }
}

/** "That name is taken" must not replace what the name holds. */
function takenKeyStays(writer: Survey): Property {
  return async (test) => {
    const fixture = await setUpFixture(test, writer)
    const first = await test.send(fixture?.draft)
    if (!fixture || !first || !succeeded(first.outcome)) return undefined
    const repeat = marked(
      test.context,
      first,
      writer.fields.filter((field) => !isKey(field)),
    )
    return traceOf(test, fixture.reads(first), [repeat], 'a repeat with other content')
  }
}
