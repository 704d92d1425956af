import { forEachLeaf, valueAt } from '../../../harness/core/json.ts'
import { severityFor } from '../../../harness/inference/announcements.ts'
import type { Draft, Write } from '../../../harness/inference/read-backs/index.ts'
import { amended, marked } from '../../../harness/inference/read-backs/writes.ts'
import { allowsUnknown } from '../../../harness/lexicon/descriptions.ts'
import { bookkeeping } from '../../../harness/lexicon/ignore-rules.ts'
import type { StateContext } from '../context.ts'
import { acknowledged, type Action } from './action.ts'
import { type Experiment, lasting, readRecords, shownOf } from './evidence.ts'
import { counterpartsOf, revise } from './revisions.ts'

/** An answer without what was sent and without timestamps. */
function wordingOf({ call, outcome }: Write): string {
  let { text } = outcome
  forEachLeaf(call.args, (leaf) => (text = text.replaceAll(String(leaf), '')))
  return bookkeeping.from(text)
}

/** A change to a record that does not exist must be refused, or else make the record. */
export function unknownRecord(context: StateContext, action: Action): Experiment {
  const { verb, writer, pointers } = action
  const [counterpart] = counterpartsOf(context, action)
  const madeUp = context.inputs(writer.skill).minimal()
  const canDangle = pointers.length > 0 && pointers.every(({ path }) => valueAt(madeUp, path) !== undefined)
  const mustExist = verb === 'update' && !allowsUnknown.test(writer.skill.description)
  return async (pace) => {
    if (!counterpart || !canDangle || !mustExist) return undefined
    const revision = await revise(context, action, counterpart)
    const real = revision && (await acknowledged(context, writer, revision.draft))
    const isShown = async (write: Write): Promise<boolean> =>
      shownOf(await readRecords(context, writer, [write]), write).length > 0
    if (!real || !(await isShown(real))) return undefined
    const dangling = pointers.reduce<Draft>(
      (draft, pointer) => amended(draft, pointer, valueAt(madeUp, pointer.path)),
      marked(context, real, [counterpart.field]),
    )
    const write = await acknowledged(context, writer, dangling)
    if (!write || wordingOf(write) !== wordingOf(real)) return undefined
    return lasting(pace, async () => {
      const readings = await readRecords(context, writer, [write])
      if (readings.length === 0 || shownOf(readings, write).length > 0) return undefined
      return {
        code: 'write-not-kept',
        severity: severityFor(writer.skill),
        skill: writer.skill.name,
        place: 'an unknown record',
        message:
          'Given a record that does not exist, it answers as if it had changed it. No read shows the change.',
        hint: 'Check that the record exists, or how many rows were changed, and refuse the call if there is none.',
        input: write.call.args,
        observed: write.outcome.text,
      }
    })
  }
}
