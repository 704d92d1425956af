import { succeeded } from '../../oracle/classifier.ts'
import type { Editor } from '../editor.ts'
import { lineageOf } from '../history.ts'
import type { Draft, Entry, Move } from '../types.ts'
import { follow } from './links.ts'

/** Another skill, and calls of it that have worked. */
export interface Neighbour {
  editor: Editor
  successes: readonly Entry[]
}

/** The call on records of its own, made as the first ones were. */
export const afresh = (draft: Draft): Move => ({ draft, copy: lineageOf(draft) })

/** The sequence that leads to `draft`, with a step inserted, repeated or dropped, or with another's start spliced in. */
export function withOtherSteps(
  editor: Editor,
  draft: Draft,
  writers: readonly Neighbour[],
): Move | undefined {
  const { rng } = editor.ground
  const steps = lineageOf(draft)
  const step = rng.pick(steps)
  const writer = rng.pick(writers)
  const model = writer && rng.pick(writer.successes)
  switch (rng.between(0, 5)) {
    case 0:
      return { ...afresh(draft), draft, times: rng.between(2, 4) }
    case 1:
      return step && { draft, copy: steps.flatMap((one) => (one === step ? [one, { ...one }] : one)) }
    case 2:
      return step && steps.length > 1 ? { draft, copy: steps.filter((one) => one !== step) } : undefined
    case 3: {
      const spliced = model && follow(editor, draft, model, 0.3)
      return spliced && afresh(spliced)
    }
    default: {
      const last = steps.findLast(({ outcome }) => succeeded(outcome))
      const inserted = last && writer ? follow(writer.editor, model, last, 0.2) : model && { ...model }
      return inserted && { draft, copy: [...steps, inserted] }
    }
  }
}
