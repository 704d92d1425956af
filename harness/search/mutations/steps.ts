import { succeeded } from '../../oracle/classifier.ts'
import type { Milestone } from '../agenda.ts'
import { lineageOf } from '../history.ts'
import type { Mutator } from '../mutator.ts'
import type { Draft, Move } from '../types.ts'
import { follow } from './links.ts'

/** The call, after the last step that it builds on has been made so many times. */
export function afterRepeats(draft: Draft, times: number): Move | undefined {
  const steps = lineageOf(draft)
  const last = draft.links.length > 0 ? steps.at(-1) : undefined
  return last && { draft, copy: [...steps, ...Array.from({ length: times - 1 }, () => ({ ...last }))] }
}

/** The sequence that leads to `draft`, with a step repeated or dropped, or with another's inserted or spliced in. */
export function withOtherSteps(mutator: Mutator, draft: Draft, other: Milestone): Move | Draft | undefined {
  const { rng } = mutator.shared
  const steps = lineageOf(draft)
  const step = rng.pick(steps)
  switch (rng.between(0, 4)) {
    case 0:
      return { draft, times: rng.between(2, 4) }
    case 1:
      return step && { draft, copy: steps.flatMap((one) => (one === step ? [one, { ...one }] : one)) }
    case 2:
      return step && steps.length > 1 ? { draft, copy: steps.filter((one) => one !== step) } : undefined
    case 3:
      return follow(mutator, draft, other.entry, 0.3)
    default: {
      const last = steps.findLast(({ outcome }) => succeeded(outcome))
      const inserted = last ? follow(other.mutator, other.entry, last, 0.2) : { ...other.entry }
      return inserted && { draft, copy: [...steps, inserted] }
    }
  }
}
