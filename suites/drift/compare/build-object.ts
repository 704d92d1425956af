import {
  type Solution,
  breaks,
  type Claim,
  doubt,
  firstFound,
  found,
  isNoneOf,
  keeps,
  none,
  rulesOf,
  sizesOf,
  solveParts,
  type Solver,
} from './claim.ts'
import { readRule } from './read.ts'
import { accepts, anything, isAnything, isNothing, namesIn } from './rule.ts'

type Entry = [name: string, value: unknown]

const maxProperties = 1000
const isName = keeps(readRule({ type: 'string', minLength: 1 }))

/** The properties that the satisfied schema declares for this value: in the branches taken, and under conditions. */
export function declaredNames(claims: Claim[]): Set<string> {
  return new Set(
    claims
      .filter(({ rule, holds }) => rule.declares && (holds || !('rules' in rule)))
      .flatMap(({ rule }) => namesIn(rule)),
  )
}

/** Names for one more entry: one for each map that the schema declares, as `additionalProperties` with a type does. */
export function* newNames(claims: Claim[], wanted: Claim[], solver: Solver): Iterable<Solution> {
  const groups = rulesOf(claims, 'properties', true)
  const allowed = groups.filter(({ rule }) => isNothing(rule)).map(({ names }) => breaks(names))
  const maps = groups.filter(({ declares, rule }) => declares && !isNothing(rule) && !isAnything(rule))
  const families = [...maps.map(({ names }) => names), ...(solver.inventsNames ? [anything()] : [])]
  for (const names of families) yield solver.solve([isName, keeps(names), ...allowed, ...wanted])
}

/** An object with no more properties than the claims call for, all of them declared. */
export function buildObject(claims: Claim[], open: Claim[], solver: Solver): Solution {
  const broken = rulesOf(claims, 'property', false)
  const present = new Set([...broken, ...rulesOf(claims, 'required', true)].map(({ name }) => name))
  const absent = new Set(rulesOf(claims, 'required', false).map(({ name }) => name))
  const declared = declaredNames([...claims, ...open])
  const { least, most } = sizesOf(claims, 'object')
  if (Math.max(least, present.size) > most) return none
  if ([...present].some((name) => absent.has(name) || !declared.has(name))) return none

  const groups = rulesOf(claims, 'properties', true)
  const valueFor = (name: string): Solution =>
    solver.solve([
      ...claims.flatMap(({ rule, holds }) =>
        rule.kind === 'property' && rule.name === name ? [{ rule: rule.rule, holds }] : [],
      ),
      ...groups.filter(({ names }) => accepts(names, name)).map(({ rule }) => keeps(rule)),
    ])
  const entries = solveParts(present, valueFor)
  if (!Array.isArray(entries)) return entries
  if (least > maxProperties) return doubt

  const entryFor = (name: string): Solution => {
    const answer = valueFor(name)
    return answer.kind === 'found' ? found([name, answer.value]) : answer
  }
  // For `minProperties`, the declared properties are used first, and then new entries of a map.
  for (const name of declared) {
    if (entries.length >= least) break
    const entry = present.has(name) || absent.has(name) ? none : entryFor(name)
    if (entry.kind === 'doubt') return doubt
    if (entry.kind === 'found') entries.push(entry.value as Entry)
  }
  while (entries.length < least) {
    const isUnused = isNoneOf([...declared, ...absent, ...entries.map(([name]) => name)])
    const entry = firstFound(newNames(claims, [isUnused], solver), (name) =>
      name.kind === 'found' ? entryFor(name.value as string) : name,
    )
    if (entry.kind !== 'found') return { kind: entry.kind }
    entries.push(entry.value as Entry)
  }
  return found(Object.fromEntries(entries))
}
