import { isDeepStrictEqual } from 'node:util'
import { placeOf, valueAt } from '../../../harness/core/json.ts'
import type { PlayedStep } from '../../../harness/core/knowledge.ts'
import type { Difference } from '../../../harness/oracle/comparer/index.ts'
import { damageOf } from '../damage.ts'

/** The first step of a case at which a platform is out of line. */
export type Disagreement = { at: number; direct: PlayedStep; there: PlayedStep } & (
  | { kind: 'outcome' | 'expectation' }
  /** An app that words its answer may leave a value out, which is a doubt, or show another in its place. */
  | { kind: 'result'; differences: Difference[]; words?: 'omit' | 'contradict' }
)

/** By platform. */
export type Suspects = Map<string, Disagreement>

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

const looksLikeId = (value: unknown): boolean =>
  typeof value === 'string' ? /\d|^[\w-]{8,}$/.test(value) : Number.isInteger(value) && Number(value) > 100

/** Whether the results differ only in what could be ids that each process made for itself. */
export function isAboutIds(found: Disagreement): boolean {
  return (
    found.kind === 'result' &&
    found.differences.every(
      ({ left, right }) =>
        typeof left === typeof right &&
        looksLikeId(left) &&
        looksLikeId(right) &&
        !isEchoed(left, found.direct.call.args),
    )
  )
}

/** Whether the value is one of the arguments, or a part of one. */
export function isEchoed(value: unknown, args: unknown): boolean {
  if (isDeepStrictEqual(value, args)) return true
  return (
    typeof args === 'object' && args !== null && Object.values(args).some((part) => isEchoed(value, part))
  )
}

/** The differences in parts of the result that repeat an argument which both sides were given. */
export function echoesIn(found: Disagreement): Difference[] {
  if (found.kind !== 'result' || found.words === 'omit') return []
  return found.differences.filter(({ path, left, right }) =>
    [found.direct, found.there].every(({ call: { args } }) =>
      // A whole number may equal an argument by chance, as a counter does, unless it has its name too.
      Number.isInteger(left) && Number.isInteger(right)
        ? valueAt(args, path.slice(-1)) === left
        : isEchoed(left, args),
    ),
  )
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
          .map(({ path, left, right }) => [placeOf(path), damageOf(left, right)?.name, found.words])
      : []
  return JSON.stringify([found.kind, found.at, found.direct.outcome.kind, found.there.outcome.kind, places])
}
