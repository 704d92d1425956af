import { valueAt } from '../../../harness/core/json.ts'
import {
  type Draft,
  historyOf,
  send,
  type Survey,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import { amended } from '../../../harness/inference/read-backs/writes.ts'
import { severityOf } from '../counters.ts'
import { historyToo } from '../../../harness/lexicon/ignore-rules.ts'
import { setUpFixture } from '../fixture.ts'
import type { StateContext } from '../context.ts'
import { type Change, confirmedByWatching, type Pace, watch } from '../watch.ts'

interface Evidence {
  change: Change
  write: Write
}

export async function checkIdempotent(context: StateContext, writer: Survey): Promise<void> {
  const { name, annotations } = writer.skill
  if (annotations.idempotentHint !== true) return
  const first = await confirmedByWatching((pace) => sendTwice(context, writer, pace, (draft) => draft))
  if (!first) return
  // A number that rose by 1 counts calls, unless it rises by 2 when the call says 2.
  const withTwos = first.change.rises.includes(1)
    ? await sendTwice(context, writer, 'quick', (draft) => twosForOnes(context, writer, draft))
    : undefined
  const { change, write } = withTwos?.change.rises.includes(2) ? withTwos : first
  context.report({
    code: 'not-idempotent',
    severity: severityOf(change, write.call),
    skill: name,
    message: `It claims idempotentHint, but the same call a second time changes what ${change.reader} shows.`,
    input: write.call.args,
    diff: change.diff,
    reproduction: { before: historyOf(write) },
  })
}

function twosForOnes(context: StateContext, { skill }: Survey, draft: Draft): Draft {
  return context
    .inputs(skill)
    .fields.filter(({ role, path }) => role !== 'id' && valueAt(draft.call.args, path) === 1)
    .reduce((changed, field) => amended(changed, field, 2), draft)
}

async function sendTwice(
  context: StateContext,
  writer: Survey,
  pace: Pace,
  adjust: (draft: Draft) => Draft,
): Promise<Evidence | undefined> {
  const fixture = await setUpFixture(context, writer)
  const write = fixture && (await send(context, adjust(fixture.draft)))
  const reads = write?.outcome.kind === 'ok' ? fixture?.reads(write) : undefined
  if (!write || !reads?.length) return undefined
  const changed = await watch(context, reads, pace, historyToo)
  const { kind } = await context.library.call(write.call)
  context.count(1, writer.skill.name)
  const change = kind === 'ok' || kind === 'refused' ? await changed() : undefined
  return change && { change, write }
}
