import { isDeepStrictEqual } from 'node:util'
import { placeOf } from '../../../harness/core/json.ts'
import type { PlayedStep } from '../../../harness/core/knowledge.ts'
import type { Difference } from '../../../harness/evidence/variation.ts'
import { damageOf } from '../damage.ts'

/** The first step of a case at which a platform is out of line. */
export type Disagreement = { at: number; door: PlayedStep; there: PlayedStep } & (
  | { kind: 'outcome' | 'expectation' }
  /** With `doubtful`, the app words its answer, and the words lack a value. */
  | { kind: 'result'; differences: Difference[]; doubtful: boolean }
)

/** The part of an earlier disagreement that a later round shows again, value for value. */
export function persisting(earlier: Disagreement, later: Disagreement | undefined): Disagreement | undefined {
  if (later?.at !== earlier.at || later.there.outcome.kind !== earlier.there.outcome.kind) return undefined
  // An id that was not yet known to vary may have come before an unmet expectation.
  if (later.kind === 'expectation') return later
  if (later.kind !== 'result' || earlier.kind !== 'result')
    return later.kind === earlier.kind ? later : undefined
  const again = ({ path, right }: Difference): boolean =>
    earlier.differences.some(
      (other) =>
        placeOf(other.path) === placeOf(path) &&
        (typeof right === 'string' || isDeepStrictEqual(other.right, right)),
    )
  const differences = later.differences.filter(again)
  return differences.length > 0 ? { ...later, differences } : undefined
}

/** Whether two platforms are out of line in the same way. */
export function saysTheSame(one: Disagreement, other: Disagreement): boolean {
  if (one.kind !== 'result' || other.kind !== 'result') return signature(one) === signature(other)
  return isDeepStrictEqual(one.differences, other.differences)
}

/** What must stay the same while an input is shrunk. */
export function signature(found: Disagreement): string {
  const places =
    found.kind === 'result'
      ? found.differences
          .slice(0, 1)
          .map(({ path, left, right }) => [placeOf(path), damageOf(left, right)?.name])
      : []
  return JSON.stringify([found.kind, found.at, found.door.outcome.kind, found.there.outcome.kind, places])
}
