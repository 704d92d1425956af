import type { ErrorObject } from 'ajv'
import type { Violation } from '../../core/inputs.ts'
import { type Path, valueAt } from '../../core/json.ts'
import { choicesOf, listOf, namesOf } from './keywords.ts'
import type { Resolver } from './resolver.ts'
import { stepsOf } from './walk.ts'

export interface SchemaReader {
  resolver: Resolver
  /** ajv's errors for a value against one subschema. */
  errors(schema: unknown, value: unknown): ErrorObject[]
}

/** Where the first keyword fails, the others at that place say nothing more. */
const overshadows: Record<string, string[]> = {
  type: ['enum', 'const'],
  const: ['enum'],
  format: ['pattern'],
}

/**
 * The constraints that a value breaks. ajv lists the complaints of every branch of a union; here a union
 * answers with the branch that the value was plainly meant for, so that 14 against "an integer from 15, or
 * null" breaks `minimum` and nothing else.
 */
export function violationsOf(reader: SchemaReader, schema: unknown, value: unknown): Violation[] {
  return explain(reader, reader.errors(schema, value), value, [])
}

function explain(reader: SchemaReader, errors: ErrorObject[], value: unknown, prefix: Path): Violation[] {
  const found: Violation[] = []
  // Backwards, because the errors of a union's branches come just before its own.
  for (let at = errors.length - 1; at >= 0; at--) {
    const error = errors[at]!
    const path = [...prefix, ...pathTo(error.instancePath, value)]
    if (error.keyword === 'anyOf' || error.keyword === 'oneOf') {
      const lastTried: number = error.params.passingSchemas?.[1] ?? Infinity
      const branches = listOf(error.schema)
        .slice(0, lastTried + 1)
        .map((branch) => reader.errors(branch, error.data))
      at -= branches.flat().length
      const explained = branches.map((inner) => explain(reader, inner, error.data, path))
      found.push(...closestBranch(explained, toViolation(reader, error, path)).toReversed())
    } else if (error.keyword === 'propertyNames' || error.keyword === 'contains') {
      const parts = error.keyword === 'contains' ? listOf(error.data) : [error.params.propertyName]
      for (const part of parts) at -= reader.errors(error.schema, part).length
      found.push(toViolation(reader, error, path))
    } else if (error.keyword !== 'if') found.push(toViolation(reader, error, path))
  }
  return distinct(found.reverse())
}

function pathTo(pointer: string, value: unknown): Path {
  const path: (string | number)[] = []
  for (const step of stepsOf(pointer)) path.push(Array.isArray(valueAt(value, path)) ? Number(step) : step)
  return path
}

function toViolation({ resolver }: SchemaReader, error: ErrorObject, path: Path): Violation {
  const { keyword, params } = error
  const schema = resolver.resolve(error.parentSchema)
  const name: string | undefined =
    params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName
  if (name === undefined) return { path, keyword, expected: error.schema, schema }
  const property = resolver.resolve(valueAt(schema.properties, [name]))
  return { path: [...path, name], keyword, expected: error.schema, schema: property }
}

function closestBranch(branches: Violation[][], union: Violation): Violation[] {
  if (branches.some((branch) => branch.length === 0)) return [union]
  const isWrongType = ({ keyword, path }: Violation): boolean =>
    keyword === 'type' && path.length === union.path.length
  const isChoice = ({ keyword }: Violation): boolean => keyword === 'const' || keyword === 'enum'
  const fitting = branches.filter((branch) => !branch.some(isWrongType))
  if (fitting.length === 0) {
    const types = branches.flatMap((branch) => namesOf(branch.find(isWrongType)?.expected))
    return [{ ...union, keyword: 'type', expected: [...new Set(types)] }]
  }
  // A wrong tag counts for a little more than another fault: it says that another branch was meant.
  const distance = (branch: Violation[]): number => branch.length + (branch.some(isChoice) ? 0.5 : 0)
  const least = Math.min(...fitting.map(distance))
  const [closest = [], ...rivals] = fitting.filter((branch) => distance(branch) === least)
  const isLike = (one: Violation, other: Violation): boolean =>
    keyOf(one.path) === keyOf(other.path) &&
    (one.keyword === other.keyword || (isChoice(one) && isChoice(other)))
  if (!rivals.flat().every((fault) => closest.some((other) => isLike(fault, other)))) return [union]
  return closest.map((fault) => {
    const alike = isChoice(fault) ? fitting.flat().filter((other) => isLike(fault, other)) : []
    if (alike.length < 2) return fault
    return { ...fault, keyword: 'enum', expected: alike.flatMap(({ schema }) => choicesOf(schema) ?? []) }
  })
}

function keyOf(path: Path, keyword = ''): string {
  return JSON.stringify([keyword, ...path])
}

function distinct(violations: Violation[]): Violation[] {
  if (violations.length < 2) return violations
  const said = new Set(
    violations.flatMap(({ path, keyword }) => (overshadows[keyword] ?? []).map((name) => keyOf(path, name))),
  )
  return violations.filter(({ path, keyword }) => {
    const key = keyOf(path, keyword)
    return !said.has(key) && said.add(key)
  })
}
