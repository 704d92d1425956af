import { valueAt } from '../../../harness/core/json.ts'
import { historyOf, type Write, writeOne } from '../../../harness/inference/read-backs/index.ts'
import { marked } from '../../../harness/inference/read-backs/writes.ts'
import type { StateContext } from '../context.ts'
import { acknowledged, type Action } from './action.ts'
import { mentions, type Reading, readRecords, shownOf } from './evidence.ts'

/** Three new records, after the action on the one in the middle. */
interface ThreeRecords {
  records: [first: Write, middle: Write, last: Write]
  write: Write
  /** What the reads showed until then. */
  before: Reading[]
  read(): Promise<Reading[]>
}

export async function actAmongOthers(
  context: StateContext,
  action: Action,
): Promise<ThreeRecords | undefined> {
  const { pair, writer, pointers } = action
  const [first, middle] = [await writeOne(context, pair), await writeOne(context, pair)]
  // Drafting may make records of its own, which must not come after the last.
  const draft = middle && (await action.on(middle))
  const last = await writeOne(context, pair)
  if (!first || !middle || !last || !draft || pointers.length === 0) return undefined
  // Records in the same folder, or replies to this one, are meant to share its fate.
  const named = pointers.map(({ path }) => valueAt(draft.call.args, path))
  if (mentions(first, named) || mentions(last, named)) return undefined

  const records: ThreeRecords['records'] = [first, middle, last]
  const read = (): Promise<Reading[]> => readRecords(context, pair, records)
  const before = await read()
  if (records.some((record) => shownOf(before, record).length === 0)) return undefined
  const history = [...historyOf(first), ...draft.before, ...historyOf(last)]
  const contents = writer.fields.filter((field) => !pointers.includes(field))
  const write = await acknowledged(
    context,
    writer,
    marked(context, { call: draft.call, before: history }, contents),
  )
  return write && { records, write, before, read }
}
