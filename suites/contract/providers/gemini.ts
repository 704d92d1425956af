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

export const gemini: Provider = {
  label: 'Gemini',
  name: {
    pattern: /^[a-zA-Z_][\w.:-]{0,127}$/,
    rule: 'a letter or "_", then up to 127 letters, digits, "_", ".", ":" and "-"',
  },
  *schema(root) {
    yield* parameterNames(
      root,
      /^[a-zA-Z_]\w{0,63}$/,
      'Use at most 64 letters, digits and "_", and do not start with a digit.',
    )
    // Google's JavaScript SDK sends a schema that has `$schema` as `parametersJsonSchema`, which takes more.
    const doubt = '$schema' in root ? ({ doubt: 'on-some-routes' } as const) : {}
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
