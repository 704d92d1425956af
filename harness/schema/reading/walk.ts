import { isObject, type JsonObject, type Path } from '../../core/json.ts'

const holdsSchemas = new Set(
  `additionalItems additionalProperties allOf anyOf contains else if items not oneOf prefixItems propertyNames
   then unevaluatedItems unevaluatedProperties`.split(/\s+/),
)
const holdsNamedSchemas = new Set(
  '$defs definitions dependencies dependentSchemas patternProperties properties'.split(' '),
)

/** The object schemas directly inside a schema, each with the keys that lead to it. */
export function subschemasOf(schema: JsonObject): [steps: Path, subschema: JsonObject][] {
  const found: [Path, unknown][] = []
  for (const [keyword, value] of Object.entries(schema)) {
    if (holdsNamedSchemas.has(keyword) && isObject(value))
      for (const [name, item] of Object.entries(value)) found.push([[keyword, name], item])
    else if (!holdsSchemas.has(keyword)) continue
    else if (Array.isArray(value)) value.forEach((item, index) => found.push([[keyword, index], item]))
    else found.push([[keyword], value])
  }
  return found.filter((entry): entry is [Path, JsonObject] => isObject(entry[1]))
}

/** Visits a schema and all that it holds, outermost first. References are not followed. */
export function forEachSubschema(
  root: unknown,
  visit: (schema: JsonObject, location: Path, parent: JsonObject | undefined) => void,
): void {
  const queue: [JsonObject, Path, JsonObject?][] = isObject(root) ? [[root, []]] : []
  for (const [schema, location, parent] of queue) {
    visit(schema, location, parent)
    for (const [steps, inner] of subschemasOf(schema)) queue.push([inner, [...location, ...steps], schema])
  }
}

export function pointerTo(location: Path): string {
  return location.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
}

export function stepsOf(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
}
