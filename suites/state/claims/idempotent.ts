import { historyOf, send, type Survey } from '../../../harness/pairs/index.ts'
import { historyToo } from '../excuses.ts'
import { stage } from '../stage.ts'
import type { Study } from '../study.ts'
import { confirmed, watch } from '../watch.ts'

export async function checkIdempotent(study: Study, writer: Survey): Promise<void> {
  const { name, annotations } = writer.skill
  if (annotations.idempotentHint !== true) return
  const found = await confirmed(async (pace) => {
    const staged = await stage(study, writer)
    const write = staged && (await send(study, staged.draft))
    const reads = write?.outcome.kind === 'ok' ? staged?.reads(write) : undefined
    if (!write || !reads?.length) return undefined
    const changed = await watch(study, reads, pace, historyToo)
    const { kind } = await study.library.call(write.call)
    study.count(1, name)
    const change = kind === 'ok' || kind === 'refused' ? await changed() : undefined
    return change && { change, write }
  })
  if (!found) return
  study.report({
    code: 'not-idempotent',
    skill: name,
    message: `It claims idempotentHint, but the same call a second time changes what ${found.change.reader} shows.`,
    input: found.write.call.args,
    diff: found.change.diff,
    reproduction: { before: historyOf(found.write) },
  })
}
