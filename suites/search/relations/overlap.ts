import type { Field } from '../../../harness/core/inputs.ts'
import { valueAt } from '../../../harness/core/json.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import type { Agenda } from '../../../harness/search/agenda.ts'
import { marksIn } from '../../../harness/search/marks.ts'
import type { Draft, Entry } from '../../../harness/search/types.ts'
import { tokensOf } from '../../../harness/search/values/harvest.ts'
import { firstRun, shownBy, type Run, type Stage } from './stage.ts'
import { subjectOf } from './writes.ts'

type Order = 'forward' | 'backward' | 'at once'

interface Round {
  writes: Entry[]
  reads: Entry[]
  /** Whether each write was acknowledged and can be read back. */
  kept(run: Run): boolean[]
}

/** Two writes on the same new records, each with a text of its own, and then the reads. */
async function play(
  stage: Stage,
  { editor }: Agenda,
  model: Entry,
  fields: readonly Field[],
  order: Order,
): Promise<Round | undefined> {
  const { search, context } = stage
  const base = await stage.prepare(model)
  const drafts = fields.map((field) => editor.put(stage.renamed(base), field, search.ground.newMark()))
  if (!drafts.every((draft): draft is Draft => draft !== undefined && draft.files.length === 0))
    return undefined
  let writes: Entry[]
  if (order === 'at once') {
    const outcomes = await context.library.callAtOnce(drafts)
    writes = drafts.map((draft, at) => search.history.add(draft, outcomes[at]!))
  } else
    writes =
      order === 'forward' ? await search.send(drafts) : (await search.send(drafts.toReversed())).reverse()
  if (!writes.every(({ outcome }) => succeeded(outcome))) return undefined
  for (const write of writes) write.tokens = tokensOf(write)
  const asks = [...writes, ...[subjectOf(stage, base) ?? []].flat()].flatMap((entry) => stage.readsOf(entry))
  const reads = await search.send([
    ...new Map(asks.map((ask) => [JSON.stringify([ask.skill, ask.args]), ask])).values(),
  ])
  const kept = (run: Run): boolean[] =>
    writes.map((write, at) => {
      const [mark = ''] = marksIn(valueAt(run(write).call.args, fields[at]!.path))
      return reads.some((read) => shownBy(run(read)).includes(mark))
    })
  return { writes, reads, kept }
}

/** Two calls made at once leave what one of their two orders leaves. */
export async function checkOverlap(stage: Stage, writer: Agenda): Promise<void> {
  const model = writer.best!
  const texts = stage.contentFields(writer, model)
  // An update needs two fields for both calls to leave a trace. What adds can do with one.
  const fields = texts.length > 0 ? [texts[0]!, texts[1] ?? texts[0]!] : []
  if (fields.length === 0) return
  // The overlap comes first, as nothing more need be tried when it keeps both.
  const round = await play(stage, writer, model, fields, 'at once')
  if (!round || round.kept(firstRun).every(Boolean)) return
  for (const order of ['forward', 'backward'] as const)
    if (!(await play(stage, writer, model, fields, order))?.kept(firstRun).every(Boolean)) return
  const { writes, reads, kept } = round
  const message =
    'Two calls sent at once both succeeded, but what one of them wrote is gone. One after the other, in either order, both are kept.'
  stage.expect(
    { code: 'lost-write', place: 'at once', message },
    { steps: [...writes, ...reads], about: writes[1]!, atOnce: writes.slice(1) },
    (run) => {
      const witness = reads.find((read) => shownBy(run(read)).length > 0)
      return (
        writes.every((write) => succeeded(run(write).outcome)) &&
        reads.some((read) => succeeded(run(read).outcome)) &&
        !kept(run).every(Boolean) && { observed: witness && run(witness).outcome.text }
      )
    },
  )
}
