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
import { wasRefused, succeeded, isMalfunction } from '../../harness/oracle/classifier.ts'
import { findBreakage, reportBreakage } from './breakage.ts'
import { severityOf } from './counters.ts'
import { stage, type Stage } from './stage.ts'
import type { Study } from './study.ts'
import { type Variant, variantsOf } from './variants.ts'
import { type Change, confirmedByWatching, type Pace, watch } from './watch.ts'

const isRefused = (outcome: Outcome): boolean => wasRefused(outcome) && !admitsPart.test(outcome.text)

/** A refused write must leave no trace, and no write, however invalid, may break later reads. */
export async function checkRefusedWrites(study: Study, writer: Survey): Promise<void> {
  let staged = await stage(study, writer)
  if (!staged?.reads(writer.first).length) return
  let changed = await watch(study, staged.reads(), 'quick')
  let traced = false
  for (const variant of variantsOf(study, writer.skill, staged.draft)) {
    const write = await sendSpoilt(study, staged, variant)
    study.count(1, writer.skill.name)
    const change = isRefused(write.outcome) ? await changed() : undefined
    if (isRefused(write.outcome) && !change) continue
    if (await breaksReads(study, writer, staged, write, variant)) return
    if (isRefused(write.outcome) && !traced)
      traced = reportTrace(
        study,
        variant.purpose,
        await confirmedByWatching((pace) => spoilAgain(study, writer, variant, pace)),
      )
    staged = await stage(study, writer)
    if (!staged) return
    changed = await watch(study, staged.reads(), 'quick')
  }
  if (!traced)
    reportTrace(
      study,
      'a repeat with other content',
      await confirmedByWatching((pace) => repeatKey(study, writer, pace)),
    )
}

function sendSpoilt(study: Study, { draft }: Stage, { spoil }: Variant): Promise<Write> {
  return send(study, { ...draft, call: { ...draft.call, args: spoil(draft.call.args) } })
}

interface Trace {
  write: Write
  change: Change
}

async function spoilAgain(
  study: Study,
  writer: Survey,
  variant: Variant,
  pace: Pace,
): Promise<Trace | undefined> {
  const staged = await stage(study, writer)
  if (!staged) return undefined
  const changed = await watch(study, staged.reads(), pace)
  const write = await sendSpoilt(study, staged, variant)
  const change = isRefused(write.outcome) ? await changed() : undefined
  return change && { write, change }
}

/** "That name is taken" must not replace what the name holds. */
async function repeatKey(study: Study, writer: Survey, pace: Pace): Promise<Trace | undefined> {
  const staged = await stage(study, writer)
  const first = staged && (await send(study, staged.draft))
  if (!staged || !first || !succeeded(first.outcome)) return undefined
  const changed = await watch(study, staged.reads(first), pace)
  const repeat = marked(
    study,
    { ...first, before: historyOf(first) },
    writer.fields.filter((field) => !isKey(field)),
  )
  const write = await send(study, repeat)
  const change = isRefused(write.outcome) ? await changed() : undefined
  return change && { write, change }
}

function reportTrace(study: Study, purpose: string, trace: Trace | undefined): boolean {
  if (!trace) return false
  const { write, change } = trace
  study.report({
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
  study: Study,
  writer: Survey,
  staged: Stage,
  write: Write,
  variant: Variant,
): Promise<boolean> {
  const calls = staged.reads(write)
  const outcomes = await readAll(study, calls)
  // A record that the write removed or never made is missing, which some libraries say with a raw error.
  const at = outcomes.findIndex(
    (outcome) =>
      isMalfunction(outcome) &&
      !/ENOENT|No such file|KeyError|of (undefined|null)|NoneType/.test(outcome.text),
  )
  const own = at < 0 ? undefined : ({ call: calls[at], outcome: outcomes[at] } as Exchange)
  const anyFails = outcomes.some(({ kind }) => kind !== 'ok')
  const pair = writer.views.length > 0 ? writer : (study.targets.get(writer.skill)?.pair ?? writer)
  const broken = (anyFails ? await findBreakage(study, pair) : undefined) ?? own
  if (!broken) return false
  await reportBreakage(study, pair, broken, {
    skill: writer.skill.name,
    cause: `this write (${placeOf(variant.path)}: ${variant.purpose})`,
    input: write.call.args,
    reproduction: { before: write.before },
  })
  return true
}
