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
import { historyToo } from '../excuses.ts'
import { stage } from '../stage.ts'
import type { Study } from '../study.ts'
import { type Change, confirmedByWatching, type Pace, watch } from '../watch.ts'

interface Evidence {
  change: Change
  write: Write
}

export async function checkIdempotent(study: Study, writer: Survey): Promise<void> {
  const { name, annotations } = writer.skill
  if (annotations.idempotentHint !== true) return
  const first = await confirmedByWatching((pace) => sendTwice(study, writer, pace, (draft) => draft))
  if (!first) return
  // A number that rose by 1 counts calls, unless it rises by 2 when the call says 2.
  const withTwos = first.change.rises.includes(1)
    ? await sendTwice(study, writer, 'quick', (draft) => twosForOnes(study, writer, draft))
    : undefined
  const { change, write } = withTwos?.change.rises.includes(2) ? withTwos : first
  study.report({
    code: 'not-idempotent',
    severity: severityOf(change, write.call),
    skill: name,
    message: `It claims idempotentHint, but the same call a second time changes what ${change.reader} shows.`,
    input: write.call.args,
    diff: change.diff,
    reproduction: { before: historyOf(write) },
  })
}

function twosForOnes(study: Study, { skill }: Survey, draft: Draft): Draft {
  return study
    .inputs(skill)
    .fields.filter(({ role, path }) => role !== 'id' && valueAt(draft.call.args, path) === 1)
    .reduce((changed, field) => amended(changed, field, 2), draft)
}

async function sendTwice(
  study: Study,
  writer: Survey,
  pace: Pace,
  adjust: (draft: Draft) => Draft,
): Promise<Evidence | undefined> {
  const staged = await stage(study, writer)
  const write = staged && (await send(study, adjust(staged.draft)))
  const reads = write?.outcome.kind === 'ok' ? staged?.reads(write) : undefined
  if (!write || !reads?.length) return undefined
  const changed = await watch(study, reads, pace, historyToo)
  const { kind } = await study.library.call(write.call)
  study.count(1, writer.skill.name)
  const change = kind === 'ok' || kind === 'refused' ? await changed() : undefined
  return change && { change, write }
}
