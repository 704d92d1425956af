import type { Field, InvalidInput, SkillInputs } from '../../harness/core/inputs.ts'
import type { JsonObject } from '../../harness/core/json.ts'
import { longText } from '../../harness/platforms/values.ts'
import { numberOf } from '../../harness/schema/reading/keywords.ts'

// Values that platforms' encodings are known to damage, the likeliest first.

const texts = [
  'a=b=c',
  '12345678901234567891',
  '会議 計画 é 😀',
  '  two  spaces ',
  '',
  'false',
  '007',
  `it's "quoted" \\ $HOME`,
  'a+b & c%20d <e>',
  '["a", "b"]',
  'one\ntwo\tthree',
  'Mixed, Case; a:b',
  '--flag',
  '1.50',
  'null',
  '“curly” ‘quotes’ — dash',
  '"quoted"',
  "'quoted'",
  'Ａ１，ｶﾅ\u3000（全角）',
  '*a* _b_ `c` {"d": 1}',
  'C:\\new\\table',
  '~/notes',
  'undefined',
  'None',
  '<@1100000000000000009> #general @here',
]

/** More than a chat message holds, and nearly all that a Discord option does. */
const longLengths = [2800, 5900]

/** For fields with a format or a pattern, which take few of the texts. */
const formatted = [
  '2031-05-17T09:30:00+05:30',
  '2031-05-17T23:30:00-08:00',
  '2031-05-17T09:30:00Z',
  '09:30:00+05:30',
  '1234567890123456789',
  '123456789012345679',
]

function numbersFor({ schema }: Field): number[] {
  const lowest = numberOf(schema.minimum, numberOf(schema.exclusiveMinimum, 1))
  return [0, lowest + 0.5, -3, 12.75, -0.25, 2 ** 32 + 1, Number.MAX_SAFE_INTEGER, 1e-7, lowest + 1]
}

function stringsFor({ role, schema }: Field, anyText: boolean): string[] {
  const long = longLengths.map((length) => longText(Math.min(length, numberOf(schema.maxLength, Infinity))))
  if (role === 'text') return [...texts, ...long, ...(anyText ? formatted : [])]
  if (!anyText) return role === 'time' ? formatted : []
  const addresses = role === 'url' ? ['https://example.invalid/a%20b?c=d&e=f+g'] : []
  // A bridge may rightly resolve a home folder in a path, or a mention in an id.
  return [...texts.filter((text) => !/^[~<]/.test(text)), ...long, ...formatted, ...addresses]
}

function valuesFor(field: Field, anyText: boolean): unknown[] {
  const { types, role, schema } = field
  const takesNumbers = types.includes('number') || types.includes('integer')
  return [
    ...(types.includes('boolean') ? [false, true] : []),
    ...(types.includes('string') ? stringsFor(field, anyText) : []),
    ...(takesNumbers && (anyText || role !== 'id') ? numbersFor(field) : []),
    ...(types.includes('array') ? [[]] : []),
    ...(types.includes('null') ? [null] : []),
    ...(Array.isArray(schema.enum) ? schema.enum.slice(0, 3) : []),
  ]
}

/**
 * `base` with one field at a time set to a value that encodings damage: every field's first, then every field's
 * second. Ids, paths and addresses get made-up values only with `anyText`, which is for when no handler runs.
 */
export function probes(inputs: SkillInputs, base: JsonObject, anyText: boolean): JsonObject[] {
  const byField = inputs.fields.map((field) =>
    valuesFor(field, anyText)
      .map((value) => inputs.withField(base, field.path, value))
      .filter((args) => args !== undefined),
  )
  return byField
    .flatMap((list) => list.map((args, rank) => ({ args, rank })))
    .sort((one, other) => one.rank - other.rank)
    .map(({ args }) => args)
}

/** A platform may convert a type, fill in a default or drop an extra field. Any other breach it must pass on. */
export function breaches(inputs: SkillInputs, base: JsonObject): InvalidInput[] {
  return inputs
    .invalid(base)
    .filter(({ violation }) =>
      /^(?:min|max|exclusive|multipleOf|enum|pattern|format)/.test(violation.keyword),
    )
}
