import type { JsonObject } from '../../../harness/core/json.ts'
import { choicesOf, listOf, namesOf, objectOf } from '../../../harness/schema/reading/keywords.ts'
import { arraysWithoutItems, isObjectSchema, rootCombinators, strictFaults, strictFormats } from './common.ts'
import { gathered, type Objection, overLimit, type Provider, subschemasIn } from './provider.ts'

const refusedWhenStrict = `allOf oneOf not if then else dependentRequired dependentSchemas dependencies
  uniqueItems contains minContains maxContains prefixItems additionalItems patternProperties propertyNames
  minProperties maxProperties unevaluatedItems unevaluatedProperties $anchor $dynamicAnchor $dynamicRef
  $recursiveAnchor $recursiveRef contentEncoding contentMediaType contentSchema`.split(/\s+/)

const constraints = new Set(
  'type enum const properties required items pattern format minimum maximum minItems maxItems'.split(' '),
)
const combinators = ['$ref', 'allOf', 'anyOf', 'oneOf']

export const openai: Provider = {
  label: 'OpenAI',
  name: {
    pattern: /^[\w-]{1,64}$/,
    inNamespace: /^[\w-]{1,128}$/,
    rule: '1 to 64 letters, digits, "_" and "-"',
  },
  schema: (root) => [
    ...rootCombinators(root, ['oneOf', 'anyOf', 'allOf', 'enum', 'not']),
    ...arraysWithoutItems(root),
    ...bareRoot(root),
  ],
  request: (roots) => overLimit('skills', roots.length, 128),
}

export const openaiStrict: Provider = {
  ...openai,
  label: 'OpenAI in strict mode',
  *schema(root, declaration) {
    yield* openai.schema(root, declaration)
    yield* gathered(root, function* (schema) {
      yield* strictFaults(schema, refusedWhenStrict, strictFormats)
      const required = new Set(namesOf(schema.required))
      if (Object.keys(objectOf(schema.properties)).some((name) => !required.has(name)))
        yield 'a property that is not in "required" (allow null instead)'
      if (Object.values(objectOf(schema.properties)).some(takesAnyType)) yield 'a property with no "type"'
      if (Array.isArray(schema.items)) yield 'a tuple written as a list under "items"'
      if (schema !== root && '$id' in schema) yield 'an "$id" below the root'
      if ('$ref' in schema && Object.keys(schema).some((keyword) => constraints.has(keyword)))
        yield 'a constraint beside "$ref"'
    })
    yield* strictSizes(root)
  },
}

/** MCP allows it for a skill with no parameters, and OpenAI's own agent SDK fills it in. */
function* bareRoot(root: JsonObject): Generator<Objection> {
  if (['properties', 'additionalProperties', ...combinators].some((keyword) => keyword in root)) return
  yield {
    place: '/properties',
    what: 'a schema without "properties"',
    fix: 'Add "properties": {}.',
    doubt: 'on-some-routes',
  }
}

function takesAnyType(property: unknown): boolean {
  return !['type', 'enum', 'const', ...combinators].some((keyword) => keyword in objectOf(property))
}

function* strictSizes(root: JsonObject): Generator<Objection> {
  const all = subschemasIn(root)
  const lengthOf = (values: unknown[]): number =>
    values.reduce<number>((sum, value) => sum + String(value).length, 0)
  const properties = all.flatMap(({ schema }) => Object.keys(objectOf(schema.properties)))
  const definitions = Object.keys({ ...objectOf(root.$defs), ...objectOf(root.definitions) })
  const enums = all.map(({ schema }) => listOf(schema.enum))
  const choices = all.flatMap(({ schema }) => choicesOf(schema) ?? [])
  const depths = new Map<JsonObject | undefined, number>()
  for (const { schema, location, parent } of all) {
    const outer = location.length === 2 && location[0] !== 'properties' ? 0 : (depths.get(parent) ?? 0)
    depths.set(schema, outer + Number(isObjectSchema(schema)))
  }
  const longestLargeEnum = Math.max(0, ...enums.filter(({ length }) => length > 250).map(lengthOf))

  yield* overLimit('properties', properties.length, 5000)
  yield* overLimit('levels of objects', Math.max(...depths.values()), 10)
  yield* overLimit('enum values', enums.flat().length, 1000)
  yield* overLimit(
    'characters of names and values',
    lengthOf([...properties, ...definitions, ...choices]),
    120_000,
  )
  yield* overLimit('characters in an enum of over 250 values', longestLargeEnum, 15_000)
}
