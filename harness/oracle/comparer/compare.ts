import { isObject, type JsonObject, type Path } from '../../core/json.ts'
import { typeOf } from './learn.ts'
import { fitsPattern, holdsMask, type Bindings } from './masks.ts'

export interface Difference {
  path: Path
  /** `undefined` for a property that is new. */
  left: unknown
  /** `undefined` for a property that is gone. */
  right: unknown
}

/**
 * The innermost places at which a value does not fit a pattern. Lists of unequal length differ as a whole. Share
 * `bindings` between the steps of a sequence, so that an id must return where it returned before.
 */
export function compare(
  pattern: unknown,
  value: unknown,
  bindings: Bindings = new Map(),
  path: Path = [],
): Difference[] {
  const unless = (fits: boolean): Difference[] => (fits ? [] : [{ path, left: pattern, right: value }])
  if (typeof pattern === 'string')
    return unless(typeof value === 'string' && fitsPattern(pattern, value, bindings))
  if (Array.isArray(pattern))
    return Array.isArray(value) && value.length === pattern.length
      ? pattern.flatMap((item, at) => compare(item, value[at], bindings, [...path, at]))
      : unless(false)
  if (!isObject(pattern)) return unless(pattern === value)
  if (typeof pattern.$varies === 'string') return unless(['any', typeOf(value)].includes(pattern.$varies))
  if (Array.isArray(pattern.$unordered))
    return (
      (Array.isArray(value) &&
        compareInAnyOrder(pattern.$unordered, value, bindings, [...path, '$unordered'])) ||
      unless(false)
    )
  return isObject(value) ? compareObjects(pattern, value, bindings, path) : unless(false)
}

/** Takes the first of `values` that fits out of them. */
function takeMatch<Value>(
  values: Value[],
  bindings: Bindings,
  fits: (value: Value, trial: Bindings) => boolean,
): Value[] {
  for (const [at, value] of values.entries()) {
    const trial = new Map(bindings)
    if (!fits(value, trial)) continue
    for (const [name, bound] of trial) bindings.set(name, bound)
    return values.splice(at, 1)
  }
  return []
}

/** The new properties of the items, or `undefined` if more than that keeps them from pairing off. */
function compareInAnyOrder(
  patterns: unknown[],
  values: unknown[],
  bindings: Bindings,
  path: Path,
): Difference[] | undefined {
  const left = [...values]
  const added: Difference[] = []
  // A pattern that is mostly masks goes last, as it might take the partner of another.
  const fixedLength = (pattern: unknown): number =>
    String(JSON.stringify(pattern)).replace(/\{[\w:]+\}|\{"\$varies.*?\}/g, '').length
  for (const [at, pattern] of [...patterns.entries()].sort((a, b) => fixedLength(b[1]) - fixedLength(a[1]))) {
    const takes = (isAllowed: (difference: Difference) => boolean): unknown[] =>
      takeMatch(left, bindings, (value, trial) => compare(pattern, value, trial).every(isAllowed))
    if (takes(() => false).length > 0) continue
    const grown = takes((difference) => difference.left === undefined)
    if (grown.length === 0) return undefined
    added.push(...compare(pattern, grown[0], bindings, [...path, at]))
  }
  return left.length === 0 ? added : undefined
}

function compareObjects(
  pattern: JsonObject,
  object: JsonObject,
  bindings: Bindings,
  path: Path,
): Difference[] {
  const unmatched = Object.keys(object).filter((key) => !Object.hasOwn(pattern, key))
  const partnerOf = (key: string): string | undefined => {
    if (Object.hasOwn(object, key)) return key
    if (!holdsMask(key)) return undefined
    const fitsWhole = (other: string, trial: Bindings): boolean =>
      fitsPattern(key, other, trial) && compare(pattern[key], object[other], trial).length === 0
    return (
      takeMatch(unmatched, bindings, fitsWhole)[0] ??
      takeMatch(unmatched, bindings, (other, trial) => fitsPattern(key, other, trial))[0]
    )
  }
  const changed = Object.keys(pattern).flatMap((key) => {
    const partner = partnerOf(key)
    return compare(pattern[key], partner === undefined ? undefined : object[partner], bindings, [
      ...path,
      key,
    ])
  })
  return [
    ...changed,
    ...unmatched.map((key) => ({ path: [...path, key], left: undefined, right: object[key] })),
  ]
}
