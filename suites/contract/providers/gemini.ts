import { hasGeminiSchema, respelt } from '../../../harness/core/gemini-schema.ts'
import type { JsonObject } from '../../../harness/core/json.ts'
import { listOf } from '../../../harness/schema/reading/keywords.ts'
import { arraysWithoutItems, parameterNames } from './common.ts'
import { gathered, overLimit, type Provider } from './provider.ts'

const keywords = new Set(
  `type format title description nullable enum items properties required anyOf default example pattern
   propertyOrdering minimum maximum minItems maxItems minLength maxLength minProperties maxProperties`.split(
    /\s+/,
  ),
)

const hasJsonSchema = (declaration: JsonObject): boolean =>
  (declaration.parametersJsonSchema ?? declaration.parameters_json_schema) != null

export const isForGemini = (declaration: JsonObject): boolean =>
  hasJsonSchema(declaration) || hasGeminiSchema(declaration)

export const gemini: Provider = {
  label: 'Gemini',
  name: {
    pattern: /^[a-zA-Z_][\w.:-]{0,127}$/,
    rule: 'a letter or "_", then up to 127 letters, digits, "_", ".", ":" and "-"',
  },
  *schema(converted, declaration) {
    const { parameters } = declaration
    const root = hasGeminiSchema(declaration) ? (respelt(parameters) as JsonObject) : converted
    yield* parameterNames(
      root,
      /^[a-zA-Z_]\w{0,63}$/,
      'Use at most 64 letters, digits and "_", and do not start with a digit.',
    )
    if (hasJsonSchema(declaration)) {
      if (parameters != null)
        yield { place: 'both', what: 'both parameters and parametersJsonSchema', fix: 'Keep one.' }
      return
    }
    // Google's JavaScript SDK sends a schema that has `$schema` as `parametersJsonSchema`, which takes more.
    const doubt = { doubt: '$schema' in root ? 'on-some-routes' : 'unless-rewritten' } as const
    const fix = 'Remove it, or send the schema as parametersJsonSchema rather than as parameters.'
    for (const objection of gathered(root, beyondSubset)) yield { ...objection, fix, ...doubt }
    for (const objection of arraysWithoutItems(root)) yield { ...objection, ...doubt }
  },
  request: (roots) => overLimit('skills', roots.length, 512),
}

function* beyondSubset(schema: JsonObject): Generator<string> {
  for (const keyword of Object.keys(schema))
    if (!keywords.has(keyword) && keyword !== '$schema') yield `the keyword "${keyword}"`
  if (listOf(schema.enum).some((value) => typeof value !== 'string')) yield 'an enum of anything but strings'
}
