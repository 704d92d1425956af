import type { Sequence } from '../core/sequence.ts'
import { withReferences } from './references.ts'

/**
 * The steps at these indexes, in this order, which is how steps are dropped, repeated and moved. A reference goes
 * to the latest copy of its step. If none comes before it, the argument keeps its last value.
 */
export function pickSteps(sequence: Sequence, indexes: readonly number[]): Sequence {
  const positions = new Map<number, number>()
  return indexes.map((index, position) => {
    const { parallel, ...step } = sequence[index]!
    const references = (step.references ?? []).flatMap((reference) => {
      const source = positions.get(reference.step)
      return source === undefined ? [] : { ...reference, step: source }
    })
    positions.set(index, position)
    const previous = indexes[position - 1]
    const staysInGroup =
      parallel && previous !== undefined && groupOf(sequence, previous) === groupOf(sequence, index)
    return withReferences(staysInGroup ? { ...step, parallel } : step, references)
  })
}

/** The index of the first step of those that are sent at once with this one. */
const groupOf = (sequence: Sequence, index: number): number =>
  sequence.findLastIndex(({ parallel }, at) => at <= index && !parallel)

export function concatSequences(first: Sequence, second: Sequence): Sequence {
  const shifted = second.map((step) =>
    withReferences(
      step,
      (step.references ?? []).map((reference) => ({ ...reference, step: reference.step + first.length })),
    ),
  )
  return [...first, ...shifted]
}

/** The indexes of a step and of all that it refers to, however indirectly, in order. */
export function stepsNeededBy(sequence: Sequence, index: number): number[] {
  const needed = new Set([index])
  for (const at of needed) for (const { step } of sequence[at]?.references ?? []) needed.add(step)
  return [...needed].sort((left, right) => left - right)
}
