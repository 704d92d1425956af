import type { Outcome } from '../../../harness/core/call.ts'
import {
  callFor,
  readAll,
  type Survey,
  type View,
  type Write,
  writeOne,
} from '../../../harness/inference/read-backs/index.ts'
import { actOn } from '../../../harness/inference/read-backs/targets.ts'
import { readCountsToo } from '../../../harness/lexicon/ignore-rules.ts'
import { entryIn, factsOf } from '../facts.ts'
import type { StateContext } from '../context.ts'
import { lossesIn } from './markers.ts'
import { type Experiment, several } from './rounds.ts'

/** A skill that takes no text, such as one that completes or deletes, must change each record that it is given. */
export function changedRecords(
  context: StateContext,
  { skill, views: ownViews }: Survey,
): Experiment | undefined {
  const target = ownViews.length === 0 ? context.targets.get(skill) : undefined
  if (!target) return undefined
  const { views } = target.pair
  const entry = (view: View, { marks }: Write, answer: Outcome): string => {
    const marker = [...marks].find(([field]) => view.echoes.has(field))?.[1] ?? ''
    return factsOf(entryIn(answer, marker), readCountsToo).join('\n')
  }
  return {
    readers: views.map((view) => view.skill.name),
    async prepare(size) {
      const acts = await several(size, async () => {
        const record = await writeOne(context, target.pair)
        const act = record && (await actOn(context, skill, target, record))
        return act && { record, draft: { ...act, marks: new Map() } }
      })
      const records = new Map(acts.map(({ draft, record }) => [draft.call, record]))
      const before = new Map<View, Map<Write, string>>()
      for (const view of views) {
        const answers = await readAll(
          context,
          acts.map(({ record }) => callFor(context, view, record)),
        )
        before.set(
          view,
          new Map(acts.map(({ record }, at) => [record, entry(view, record, answers[at] as Outcome)])),
        )
      }
      return {
        drafts: acts.map(({ draft }) => draft),
        losses: (writes) =>
          lossesIn(
            context,
            views,
            writes.flatMap(({ call }) => records.get(call) ?? []),
            (view, record, answer) => entry(view, record, answer) !== before.get(view)?.get(record),
          ),
      }
    },
  }
}
