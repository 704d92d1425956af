import type { JsonObject, Path } from '../../../harness/core/json.ts'
import { forEachSubschema, pointerTo } from '../../../harness/schema/reading/walk.ts'
import { listed } from '../wording.ts'

/** Something in a declaration that makes a provider fail the request. */
export interface Objection {
  /** The same for every provider that objects to the same thing. */
  place: string
  /** Completes "The provider refuses …". */
  what: string
  fix?: string
  /**
   * `unless-rewritten`: clients often repair it on the way, so it is certain only for a user who names the
   * provider. `on-some-routes`: the provider has another way in that may accept it.
   */
  doubt?: 'unless-rewritten' | 'on-some-routes'
}

export interface Provider {
  label: string
  name: { pattern: RegExp; inNamespace?: RegExp; rule: string }
  schema(root: JsonObject, declaration: JsonObject): Iterable<Objection>
  /** To all the schemas of one request. */
  request(roots: JsonObject[]): Iterable<Objection>
}

interface Located {
  schema: JsonObject
  location: Path
  parent: JsonObject | undefined
}

export function subschemasIn(root: JsonObject): Located[] {
  const found: Located[] = []
  forEachSubschema(root, (schema, location, parent) => found.push({ schema, location, parent }))
  return found
}

/** One objection for each thing that `faults` names, with all the places where it occurs. */
export function* gathered(
  root: JsonObject,
  faults: (schema: JsonObject) => Iterable<string>,
): Generator<Objection> {
  const pointers = new Map<string, string[]>()
  for (const { schema, location } of subschemasIn(root))
    for (const fault of faults(schema)) {
      if (!pointers.has(fault)) pointers.set(fault, [])
      pointers.get(fault)!.push(pointerTo(location) || 'the root')
    }
  for (const [fault, places] of pointers) yield { place: fault, what: `${fault}, at ${listed(places)}` }
}

export function* overLimit(things: string, count: number, limit: number): Generator<Objection> {
  if (count <= limit) return
  const [most, found] = [limit, count].map((number) => number.toLocaleString('en-US'))
  yield { place: `${limit} ${things}`, what: `more than ${most} ${things}, and there are ${found}` }
}
