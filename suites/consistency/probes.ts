import { isDeepStrictEqual } from 'node:util'
import type { Field, InvalidInput, SkillInputs } from '../../harness/core/inputs.ts'
import { placeOf, valueAt, withValueAt, type JsonObject } from '../../harness/core/json.ts'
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

const address = 'https://example.invalid/a%20b?c=d&e=f+g'

function numbersFor({ schema }: Field): number[] {
  const lowest = numberOf(schema.minimum, numberOf(schema.exclusiveMinimum, 1))
  return [0, lowest + 0.5, -3, 12.75, -0.25, 2 ** 32 + 1, Number.MAX_SAFE_INTEGER, 1e-7, lowest + 1]
}

function textsFor({ schema }: Field): string[] {
  return [
    ...texts,
    ...longLengths.map((length) => longText(Math.min(length, numberOf(schema.maxLength, Infinity)))),
  ]
}

/** What may be given to a handler: ids, paths and addresses get no made-up values. */
function safeValuesFor(field: Field): unknown[] {
  const { types, role, schema } = field
  const takesNumbers = types.includes('number') || types.includes('integer')
  return [
    ...(types.includes('boolean') ? [false, true] : []),
    ...(role === 'text' ? textsFor(field) : []),
    ...(role === 'time' ? formatted : []),
    ...(takesNumbers && role !== 'id' ? numbersFor(field) : []),
    ...(types.includes('array') ? [[]] : []),
    ...(types.includes('null') ? [null] : []),
    ...(Array.isArray(schema.enum) ? schema.enum.slice(0, 3) : []),
  ]
}

/** What else a bridge may be given. */
function madeUpValuesFor(field: Field): unknown[] {
  const { types, role } = field
  const numbers = role === 'id' ? numbersFor(field) : []
  if (!types.includes('string')) return numbers
  // A bridge may rightly resolve a home folder in a path, or a mention in an id.
  const strings = textsFor(field).filter((text) => !/^[~<]/.test(text))
  return [...strings, ...formatted, ...(role === 'url' ? [address] : []), ...numbers]
}

/** `base` with one field at a time changed: to every field's first value, then to every field's second. */
function oneAtATime(
  inputs: SkillInputs,
  base: JsonObject,
  valuesFor: (field: Field) => unknown[],
): JsonObject[] {
  const changed = (field: Field): JsonObject[] =>
    valuesFor(field)
      .map((value) => inputs.withField(base, field.path, value))
      .filter((args) => args !== undefined)
  return inputs.fields
    .flatMap((field) => changed(field).map((args, rank) => ({ args, rank })))
    .sort((one, other) => one.rank - other.rank)
    .map(({ args }) => args)
}

export function probesForHandlers(inputs: SkillInputs, base: JsonObject): JsonObject[] {
  return oneAtATime(inputs, base, safeValuesFor)
}

/** Of two digits, which words seldom hold by chance. */
const tellingNumbers = [47, 90, 17, 7, 3]

/** `base` with no optional argument, and then with each alone, at a value that is not its default. */
export function probesForOptions(inputs: SkillInputs, base: JsonObject): JsonObject[] {
  const optional = inputs.fields.filter(({ required, path }) => !required && typeof path.at(-1) === 'string')
  if (optional.length === 0) return []
  const bare = optional.reduce<JsonObject>((args, { path }) => {
    const without =
      valueAt(args, path) === undefined ? args : (withValueAt(args, path, undefined) as JsonObject)
    return inputs.isValid(without) ? without : args
  }, base)
  const systematic = inputs.valid(bare)
  const withOption = ({ path, types, role, schema }: Field): JsonObject | undefined =>
    [
      ...(role !== 'id' && types.some((type) => /number|integer/.test(type)) ? tellingNumbers : []),
      ...(types.includes('boolean') ? [true, false] : []),
      valueAt(base, path),
      ...systematic
        .filter((input) => placeOf(input.path ?? []) === placeOf(path))
        .map(({ args }) => valueAt(args, path)),
    ]
      .filter((value) => value != null && !isDeepStrictEqual(value, schema.default))
      .map((value) => inputs.withField(bare, path, value))
      .find(Boolean)
  return [bare, ...optional.map(withOption).filter((args) => args !== undefined)]
}

const mostItems = 200

/** Calls whose answers may not fit one message: long text, and for a read as many items as it gives. */
export function probesForLength(inputs: SkillInputs, base: JsonObject, isRead: boolean): JsonObject[] {
  const withText = (length: number): JsonObject =>
    inputs.fields
      .filter(({ role, path }) => role === 'text' && valueAt(base, path) !== undefined)
      .reduce((args, { path, schema }) => {
        const text = longText(Math.min(length, numberOf(schema.maxLength, Infinity)))
        return inputs.withField(args, path, text) ?? args
      }, base)
  const most = ({ types, role, schema }: Field): number[] =>
    isRead && types.includes('integer') && role !== 'id'
      ? [Math.min(numberOf(schema.maximum, mostItems), mostItems)]
      : []
  return [
    withText(longLengths[0]!),
    ...[base, withText(60)].flatMap((args) => oneAtATime(inputs, args, most)),
  ]
}

/** No handler is there to refuse one field and so hide another, so each text goes into all free text at once. */
export function probesForBridges(inputs: SkillInputs, base: JsonObject): JsonObject[] {
  const isFreeText = ({ role, types }: Field): boolean => role === 'text' && types.length === 1
  const together = new Map<number, JsonObject>()
  const apart: (JsonObject | undefined)[] = []
  for (const field of inputs.fields.filter(isFreeText)) {
    for (const [at, text] of [...textsFor(field), ...formatted].entries()) {
      const joined = inputs.withField(together.get(at) ?? base, field.path, text)
      if (joined) together.set(at, joined)
      // The schema may not take both fields at once.
      else apart.push(inputs.withField(base, field.path, text))
    }
  }
  const others = oneAtATime(inputs, base, (field) =>
    isFreeText(field) ? [] : [...safeValuesFor(field), ...madeUpValuesFor(field)],
  )
  return [...together.values(), ...apart.filter((args) => args !== undefined), ...others]
}

/** A platform may convert a type, fill in a default or drop an extra field. Any other violation it must pass on. */
export function violations(inputs: SkillInputs, base: JsonObject): InvalidInput[] {
  return inputs
    .invalid(base)
    .filter(({ violation }) =>
      /^(?:min|max|exclusive|multipleOf|enum|pattern|format)/.test(violation.keyword),
    )
}
