import { valueAt } from '../../core/json.ts'
import { wordsOf } from '../../evidence/text.ts'
import { succeeded } from '../../oracle/classifier.ts'
import type { Milestone } from '../agenda.ts'
import { linkAt } from '../fields.ts'
import { lineageOf } from '../history.ts'
import type { Mutator } from '../mutator.ts'
import type { Draft, Entry, Move } from '../types.ts'
import { offeredFor } from '../values/descriptions.ts'
import { follow } from './links.ts'

/** The call, after the last step that it builds on has been made so many times. */
export function afterRepeats(draft: Draft, times: number): Move | undefined {
  const steps = lineageOf(draft)
  const last = draft.links.length > 0 ? steps.at(-1) : undefined
  return last && { draft, copy: [...steps, ...Array.from({ length: times - 1 }, () => ({ ...last }))] }
}

/** A refusal may name the state that it wants, so another operation that takes that word is inserted before it. */
export function* inStatesNamed(refused: Entry, others: readonly Milestone[]): Generator<Move | undefined> {
  const steps = lineageOf(refused).filter(({ outcome }) => succeeded(outcome))
  const said = ` ${wordsOf(refused.outcome.text.slice(0, 300)).join(' ')} `
  const isSaid = (value: unknown): boolean =>
    typeof value === 'string' && said.includes(` ${wordsOf(value).join(' ')} `)
  for (const { mutator, entry } of others) {
    const onRecord =
      steps[0] && mutator.operation.effect === 'changes' && follow(mutator, entry, steps.at(-1)!)
    for (const field of onRecord ? mutator.fields.filter((one) => !linkAt(onRecord, one)) : [])
      for (const value of offeredFor(mutator, field).filter(isSaid)) {
        const inserted =
          valueAt(entry.args, field.path) !== value && mutator.put(onRecord || undefined, field, value)
        if (inserted) yield { draft: refused, copy: [...steps, inserted] }
      }
  }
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
