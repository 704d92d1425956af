import { isObject, type JsonObject, type Path } from '../../harness/core/json.ts'
import { itemsOf, listOf, objectOf } from '../../harness/schema/reading/keywords.ts'
import type { Resolver } from '../../harness/schema/reading/resolver.ts'

const maxPlaces = 10_000

/** A place in the arguments, with every subschema that has a say there. */
export interface SchemaPlace {
  path: Path
  /** Through references, combinators and conditions. */
  schemas: JsonObject[]
  /** Those of them that apply whichever branch is taken. */
  certain: JsonObject[]
}

/** The places that a schema declares, outermost first. A definition that is used twice is entered once. */
export function placesIn(root: unknown, resolver: Resolver): SchemaPlace[] {
  const entered = new Set<JsonObject>()
  const toPlace = (path: Path, seeds: unknown[], certain: unknown[]): SchemaPlace => ({
    path,
    schemas: closure(seeds, resolver, optionalParts),
    certain: closure(certain, resolver, () => []),
  })
  const places = [toPlace([], [root], [root])]
  for (const { path, schemas, certain } of places) {
    const isNew = schemas.some((schema) => !entered.has(schema) && childrenOf([schema]).size > 0)
    if (!isNew || places.length > maxPlaces) continue
    for (const schema of schemas) entered.add(schema)
    const certainChildren = childrenOf(certain)
    for (const [step, seeds] of childrenOf(schemas))
      places.push(toPlace([...path, step], seeds, certainChildren.get(step) ?? []))
  }
  return places
}

function optionalParts(schema: JsonObject): unknown[] {
  const dependent = Object.values({ ...objectOf(schema.dependencies), ...objectOf(schema.dependentSchemas) })
  return [...listOf(schema.anyOf), ...listOf(schema.oneOf), schema.then, schema.else, ...dependent]
}

function closure(
  seeds: unknown[],
  resolver: Resolver,
  more: (schema: JsonObject) => unknown[],
): JsonObject[] {
  const found = new Set(seeds.filter(isObject))
  for (const schema of found) {
    const target = '$ref' in schema ? resolver.target(schema) : undefined
    for (const part of [target, ...listOf(schema.allOf), ...more(schema)]) if (isObject(part)) found.add(part)
  }
  return [...found]
}

/** The values of a map are entered as `*`. */
function childrenOf(schemas: JsonObject[]): Map<string | number, unknown[]> {
  const children = new Map<string | number, unknown[]>()
  for (const schema of schemas) {
    const { leading, rest } = itemsOf(schema)
    const entries = [
      ...Object.entries(objectOf(schema.properties)),
      ...[...leading, rest].entries(),
      ['*', schema.additionalProperties] as const,
    ]
    for (const [step, child] of entries)
      if (isObject(child)) children.set(step, [...(children.get(step) ?? []), child])
  }
  return children
}
