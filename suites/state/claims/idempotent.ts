import { valueAt } from '../../../harness/core/json.ts'
import { amended, type Survey } from '../../../harness/inference/read-backs/index.ts'
import { historyToo } from '../../../harness/lexicon/ignore-rules.ts'
import { describeChange, watch } from '../changes.ts'
import type { StateContext } from '../context.ts'
import { setUpFixture } from '../fixture.ts'
import { verify } from '../verify.ts'

export async function checkIdempotent(context: StateContext, writer: Survey): Promise<void> {
  if (writer.skill.annotations.idempotentHint !== true) return
  await verify(context, async (test) => {
    const fixture = await setUpFixture(test, writer)
    if (!fixture) return undefined
    // A number that rises by 1 may count calls. One that rises by 2, when the call says 2, does not.
    const withTwos = context
      .inputs(writer.skill)
      .fields.filter(({ role, path }) => role !== 'id' && valueAt(fixture.draft.call.args, path) === 1)
      .reduce((draft, field) => amended(draft, field, 2), fixture.draft)
    const write = (await test.write(writer, withTwos)) ?? (await test.write(writer, fixture.draft))
    const reads = write ? fixture.reads(write) : []
    if (!write || reads.length === 0) return undefined
    const changed = await watch(test, reads, historyToo)
    const kind = (await test.send(write))?.outcome.kind
    const change = kind === 'ok' || kind === 'refused' ? await changed() : undefined
    return (
      change && {
        code: 'not-idempotent',
        ...describeChange(change, write.call),
        message: `It claims idempotentHint, but the same call a second time changes what ${change.reader} shows.`,
      }
    )
  })
}
