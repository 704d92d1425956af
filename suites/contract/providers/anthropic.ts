import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import { listOf, namesOf, numberOf, objectOf, textOf } from '../../../harness/schema/reading/keywords.ts'
import { createResolver } from '../../../harness/schema/reading/resolver.ts'
import { subschemasOf } from '../../../harness/schema/reading/walk.ts'
import { parameterNames, rootCombinators, strictFaults, strictFormats } from './common.ts'
import { gathered, overLimit, type Provider, subschemasIn } from './provider.ts'

const refusedWhenStrict = `minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength
  maxItems uniqueItems contains minContains maxContains oneOf not if then else`.split(/\s+/)

export const anthropic: Provider = {
  label: 'Anthropic',
  name: { pattern: /^[\w-]{1,128}$/, rule: '1 to 128 letters, digits, "_" and "-"' },
  *schema(root) {
    yield* rootCombinators(root, ['oneOf', 'anyOf', 'allOf'])
    yield* parameterNames(root, /^[\w.-]{1,64}$/, 'Use 1 to 64 of A-Z, a-z, 0-9, "_", "." and "-".')
    for (const objection of gathered(root, olderSpellings))
      yield { ...objection, fix: 'Write the schema in JSON Schema 2020-12.', doubt: 'unless-rewritten' }
  },
  request: () => [],
}

export const anthropicStrict: Provider = {
  ...anthropic,
  label: 'Anthropic in strict mode',
  *schema(root, declaration) {
    yield* anthropic.schema(root, declaration)
    yield* gathered(root, function* (schema) {
      yield* strictFaults(schema, refusedWhenStrict, [...strictFormats, 'uri'])
      if (numberOf(schema.minItems, 0) > 1) yield '"minItems" above 1'
      if ('anyOf' in schema && 'type' in schema && schema !== root) yield '"anyOf" beside "type"'
      if (listOf(schema.allOf).some((branch) => '$ref' in objectOf(branch))) yield '"$ref" inside "allOf"'
      if (listOf(schema.enum).some((value) => typeof value === 'object' && value !== null))
        yield 'an enum of objects or arrays'
      const tokens = textOf(schema.pattern).match(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]/g) ?? []
      if (tokens.some((token) => /^\(|^\\[bBk1-9]/.test(token)))
        yield 'a pattern with a lookaround, back-reference or word boundary'
    })
    if (isRecursive(root)) yield { place: 'recursion', what: 'a recursive schema' }
  },
  *request(roots) {
    const parameters = roots.flatMap(subschemasIn).flatMap(({ schema }) => {
      const required = new Set(namesOf(schema.required))
      return Object.entries(objectOf(schema.properties)).map(([name, property]) => ({
        isOptional: !required.has(name),
        isUnion: 'anyOf' in objectOf(property) || namesOf(objectOf(property).type).length > 1,
      }))
    })
    yield* overLimit('strict skills', roots.length, 20)
    yield* overLimit('optional parameters', parameters.filter(({ isOptional }) => isOptional).length, 24)
    yield* overLimit('parameters with a union type', parameters.filter(({ isUnion }) => isUnion).length, 16)
  },
}

/** Anthropic reads every schema as 2020-12, in which these are invalid. */
function* olderSpellings(schema: JsonObject): Generator<string> {
  if (Array.isArray(schema.items)) yield 'a tuple written as a list under "items"'
  if ([schema.exclusiveMinimum, schema.exclusiveMaximum].some((bound) => typeof bound === 'boolean'))
    yield 'an exclusive bound written as true or false'
}

function isRecursive(root: JsonObject): boolean {
  const resolver = createResolver(root)
  const state = new Map<JsonObject, 'open' | 'closed'>()
  function leadsBack(schema: JsonObject): boolean {
    if (state.has(schema)) return state.get(schema) === 'open'
    state.set(schema, 'open')
    const target = '$ref' in schema ? resolver.target(schema) : undefined
    const found = [target, ...subschemasOf(schema).map(([, inner]) => inner)].filter(isObject).some(leadsBack)
    state.set(schema, 'closed')
    return found
  }
  return leadsBack(root)
}
