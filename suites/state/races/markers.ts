import type { Outcome } from '../../../harness/core/call.ts'
import { isKey } from '../../../harness/inference/read-backs/fields.ts'
import {
  callFor,
  draft,
  readAll,
  shows,
  type Survey,
  type View,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import { marked } from '../../../harness/inference/read-backs/writes.ts'
import { isBusy } from '../../../harness/oracle/classifier.ts'
import type { StateContext } from '../context.ts'
import { type Experiment, type Loss, several } from './rounds.ts'

/** What each view misses, going by whether its answer for a record `holds` what it should. */
export async function lossesIn(
  context: StateContext,
  views: readonly View[],
  records: readonly Write[],
  holds: (view: View, record: Write, answer: Outcome) => boolean,
): Promise<Map<string, Loss>> {
  const losses = new Map<string, Loss>()
  for (const view of views) {
    const calls = records.map((record) => callFor(context, view, record))
    const lacking = (await readAll(context, calls))
      .map((answer, at) => ({ call: calls[at], answer }))
      .filter(({ answer }, at) => !isBusy(answer) && !holds(view, records[at] as Write, answer))
    if (lacking[0]) losses.set(view.skill.name, { missing: lacking.length, ...lacking[0] })
  }
  return losses
}

/** Each write has a record, key or file to itself, so only a store that they share can lose one. */
export function newRecords(context: StateContext, writer: Survey): Experiment {
  return {
    readers: writer.views.map(({ skill }) => skill.name),
    prepare: async (size) => ({
      drafts: await several(size, () => draft(context, writer)),
      losses: (writes) => lossesIn(context, writer.views, writes, shows),
    }),
  }
}

/** All writes add to the same record, as comments on a ticket or lines in a file do. */
export function oneRecord(context: StateContext, writer: Survey): Experiment {
  const contents = writer.fields.filter((field) => !isKey(field))
  const varying = contents.length > 0 ? contents : writer.fields.slice(-1)
  const hasOtherFields = context.inputs(writer.skill).fields.length > varying.length
  return {
    readers: hasOtherFields ? writer.views.map(({ skill }) => skill.name) : [],
    async prepare(size) {
      const shared = await draft(context, writer)
      return {
        drafts: shared ? Array.from({ length: size }, () => marked(context, shared, varying)) : [],
        losses: (writes) => lossesIn(context, writer.views, writes, shows),
      }
    },
  }
}
