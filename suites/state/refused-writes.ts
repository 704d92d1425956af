import type { Exchange, Outcome } from '../../harness/core/call.ts'
import { placeOf } from '../../harness/core/json.ts'
import { isKey } from '../../harness/inference/read-backs/fields.ts'
import {
  historyOf,
  readAll,
  send,
  type Survey,
  type Write,
} from '../../harness/inference/read-backs/index.ts'
import { marked } from '../../harness/inference/read-backs/writes.ts'
import { admitsPart } from '../../harness/lexicon/answers.ts'
import { missingRecordError } from '../../harness/lexicon/runtimes.ts'
import { wasRefused, succeeded, isMalfunction } from '../../harness/oracle/classifier.ts'
import { findBreakage, reportBreakage } from './breakage.ts'
import { severityOf } from './counters.ts'
import { setUpFixture, type Fixture } from './fixture.ts'
import type { StateContext } from './context.ts'
import { type Variant, variantsOf } from './variants.ts'
import { type Change, confirmedByWatching, type Pace, watch } from './watch.ts'

const isRefused = (outcome: Outcome): boolean => wasRefused(outcome) && !admitsPart.test(outcome.text)

/** A refused write must leave no trace, and no write, however invalid, may break later reads. */
export async function checkRefusedWrites(context: StateContext, writer: Survey): Promise<void> {
  let fixture = await setUpFixture(context, writer)
  if (!fixture?.reads(writer.first).length) return
  let changed = await watch(context, fixture.reads(), 'quick')
  let traced = false
  for (const variant of variantsOf(context, writer.skill, fixture.draft)) {
    const write = await sendSpoilt(context, fixture, variant)
    context.count(1, writer.skill.name)
    const change = isRefused(write.outcome) ? await changed() : undefined
    if (isRefused(write.outcome) && !change) continue
    if (await breaksReads(context, writer, fixture, write, variant)) return
    if (isRefused(write.outcome) && !traced)
      traced = reportTrace(
        context,
        variant.purpose,
        await confirmedByWatching((pace) => spoilAgain(context, writer, variant, pace)),
      )
    fixture = await setUpFixture(context, writer)
    if (!fixture) return
    changed = await watch(context, fixture.reads(), 'quick')
  }
  if (!traced)
    reportTrace(
      context,
      'a repeat with other content',
      await confirmedByWatching((pace) => repeatKey(context, writer, pace)),
    )
}

function sendSpoilt(context: StateContext, { draft }: Fixture, { spoil }: Variant): Promise<Write> {
  return send(context, { ...draft, call: { ...draft.call, args: spoil(draft.call.args) } })
}

interface Trace {
  write: Write
  change: Change
}

async function spoilAgain(
  context: StateContext,
  writer: Survey,
  variant: Variant,
  pace: Pace,
): Promise<Trace | undefined> {
  const fixture = await setUpFixture(context, writer)
  if (!fixture) return undefined
  const changed = await watch(context, fixture.reads(), pace)
  const write = await sendSpoilt(context, fixture, variant)
  const change = isRefused(write.outcome) ? await changed() : undefined
  return change && { write, change }
}

/** "That name is taken" must not replace what the name holds. */
async function repeatKey(context: StateContext, writer: Survey, pace: Pace): Promise<Trace | undefined> {
  const fixture = await setUpFixture(context, writer)
  const first = fixture && (await send(context, fixture.draft))
  if (!fixture || !first || !succeeded(first.outcome)) return undefined
  const changed = await watch(context, fixture.reads(first), pace)
  const repeat = marked(
    context,
    { ...first, before: historyOf(first) },
    writer.fields.filter((field) => !isKey(field)),
  )
  const write = await send(context, repeat)
  const change = isRefused(write.outcome) ? await changed() : undefined
  return change && { write, change }
}

function reportTrace(context: StateContext, purpose: string, trace: Trace | undefined): boolean {
  if (!trace) return false
  const { write, change } = trace
  context.report({
    code: 'refused-write-kept',
    severity: severityOf(change, write.call),
    skill: write.call.skill,
    message: `It ${write.outcome.kind === 'threw' ? 'threw on' : 'refused'} a write (${purpose}), yet what ${change.reader} shows has changed.`,
    input: write.call.args,
    observed: write.outcome.text,
    diff: change.diff,
    reproduction: { before: write.before },
  })
  return true
}

/** Whether the write made the whole store, or its own record, unreadable. If so, that is reported. */
async function breaksReads(
  context: StateContext,
  writer: Survey,
  fixture: Fixture,
  write: Write,
  variant: Variant,
): Promise<boolean> {
  const calls = fixture.reads(write)
  const outcomes = await readAll(context, calls)
  // A record that the write removed or never made is missing, which some libraries say with a raw error.
  const at = outcomes.findIndex((outcome) => isMalfunction(outcome) && !missingRecordError.test(outcome.text))
  const own = at < 0 ? undefined : ({ call: calls[at], outcome: outcomes[at] } as Exchange)
  const anyFails = outcomes.some(({ kind }) => kind !== 'ok')
  const pair = writer.views.length > 0 ? writer : (context.targets.get(writer.skill)?.pair ?? writer)
  const broken = (anyFails ? await findBreakage(context, pair) : undefined) ?? own
  if (!broken) return false
  await reportBreakage(context, pair, broken, {
    skill: writer.skill.name,
    cause: `this write (${placeOf(variant.path)}: ${variant.purpose})`,
    input: write.call.args,
    reproduction: { before: write.before },
  })
  return true
}
