/* oxlint-disable unicorn/no-thenable -- `then` is a keyword of JSON Schema */
import { Ajv2020 } from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import { describe, expect, test } from 'vitest'
import { placeOf } from '../../../harness/core/json.ts'
import { lossesBetween, propertiesBetween } from './index.ts'

const ajv = addFormats(new Ajv2020({ strict: false }))

const string = { type: 'string' }
const integer = { type: 'integer' }
const number = { type: 'number' }
const nil = { type: 'null' }
const object = (properties, required = [], more = {}) => ({ type: 'object', properties, required, ...more })
const closed = (properties, required = []) => object(properties, required, { additionalProperties: false })
const list = (items, more = {}) => ({ type: 'array', items, ...more })
const text = (more) => ({ ...string, ...more })
const tagged = (kind, properties) =>
  object({ kind: { const: kind }, ...properties }, ['kind', ...Object.keys(properties)])
const [circle, square, line] = [
  tagged('circle', { r: number }),
  tagged('square', { side: number }),
  tagged('line', { to: string }),
]
const tree = (name) => ({
  $ref: '#/properties/x/$defs/node',
  $defs: { node: object({ name, children: list({ $ref: '#/properties/x/$defs/node' }) }, ['name']) },
})
const ifCard = (then) =>
  object({ pay: { enum: ['cash', 'card'] }, pin: string }, ['pay'], {
    if: { properties: { pay: { const: 'card' } } },
    then,
  })

const summary = (before, after) =>
  lossesBetween(object({ x: before }), object({ x: after }), 'object').map((loss) => {
    if (loss.status === 'proved') {
      expect(ajv.validate(object({ x: before }), loss.witness), JSON.stringify(loss)).toBe(true)
      expect(ajv.validate(object({ x: after }), loss.witness), JSON.stringify(loss)).toBe(false)
    }
    return `${loss.status} ${placeOf(loss.path)}`
  })

/** Each pair is strictly narrower from left to right, at the place given. */
const narrowings = {
  'number to integer': [number, integer],
  'no longer nullable': [{ anyOf: [string, nil] }, string],
  'a type where there was none': [{}, string],
  minimum: [
    { ...integer, minimum: 1 },
    { ...integer, minimum: 2 },
  ],
  'a bound made exclusive': [
    { ...number, maximum: 0.3 },
    { ...number, exclusiveMaximum: 0.3 },
  ],
  'a sliver of a range': [
    { ...number, exclusiveMinimum: 0 },
    { ...number, minimum: 1e-9 },
  ],
  multipleOf: [
    { ...integer, multipleOf: 5 },
    { ...integer, multipleOf: 10 },
  ],
  'a fractional multipleOf': [
    { ...number, multipleOf: 0.01 },
    { ...number, multipleOf: 0.05 },
  ],
  int32: [integer, { ...integer, format: 'int32' }],
  minLength: [string, text({ minLength: 1 })],
  maxLength: [text({ maxLength: 5000 }), text({ maxLength: 4999 })],
  'maxLength under a pattern': [text({ pattern: '^(ab)+c$' }), text({ pattern: '^(ab)+c$', maxLength: 300 })],
  'maxLength under a format': [text({ format: 'uri' }), text({ format: 'uri', maxLength: 2048 })],
  'maxLength of an address': [text({ format: 'email' }), text({ format: 'email', maxLength: 254 })],
  'one character fewer in a pattern': [text({ pattern: '^[a-z0-9_-]+$' }), text({ pattern: '^[a-z0-9_]+$' })],
  'a count in a pattern': [text({ pattern: '^ORD-\\d{4,9}$' }), text({ pattern: '^ORD-\\d{4,8}$' })],
  'an anchor': [text({ pattern: '^a|b$' }), text({ pattern: '^a$|b$' })],
  'a lookahead': [text({ pattern: '^\\w{8,}$' }), text({ pattern: '^(?!admin)\\w{8,}$' })],
  'a pattern over a format': [text({ format: 'uri' }), text({ format: 'uri', pattern: '^https://' })],
  'a pattern over dates': [text({ format: 'date' }), text({ format: 'date', pattern: '^20' })],
  'a format': [string, text({ format: 'hostname' })],
  'a format over a pattern': [text({ pattern: '^https://' }), text({ pattern: '^https://', format: 'uri' })],
  'a stricter format': [text({ format: 'uri-reference' }), text({ format: 'uri' })],
  'an enum value': [{ enum: ['a', 'b', 'c'] }, { enum: ['c', 'a'] }],
  'an enum over a range': [{ ...integer, minimum: 1, maximum: 4 }, { enum: [1, 2, 4] }],
  'an enum over a pattern': [text({ pattern: '^(on|off|auto)$' }), { enum: ['on', 'off'] }],
  'a constant': [{ type: 'boolean' }, { const: true }],
  'a constant array': [list(integer), { const: [] }],
  'an excluded value': [string, text({ not: { const: 'root' } })],
  'a nested required': [
    object({ a: list(object({ b: string })) }),
    object({ a: list(object({ b: string }, ['b'])) }),
    'x.a[].b',
  ],
  'a removed property': [closed({ a: string, b: string }), closed({ a: string }), 'x.b'],
  'the values of a map': [
    object({}, [], { additionalProperties: number }),
    object({}, [], { additionalProperties: integer }),
    'x.a',
  ],
  patternProperties: [
    { patternProperties: { '^x-': string } },
    { patternProperties: { '^x-': text({ maxLength: 3 }) } },
    'x.x-',
  ],
  propertyNames: [
    { additionalProperties: string },
    { additionalProperties: string, propertyNames: { maxLength: 3 } },
  ],
  minProperties: [closed({ a: string }), { ...closed({ a: string }), minProperties: 1 }],
  maxProperties: [
    closed({ a: string, b: string }),
    { ...closed({ a: string, b: string }), maxProperties: 1 },
  ],
  dependentRequired: [
    object({ a: string, b: string }),
    object({ a: string, b: string }, [], { dependentRequired: { a: ['b'] } }),
    'x.b',
  ],
  items: [list(number), list(integer), 'x[]'],
  minItems: [list(string), list(string, { minItems: 1 })],
  'maxItems of distinct objects': [
    list(object({ id: integer }), { uniqueItems: true }),
    list(object({ id: integer }), { uniqueItems: true, maxItems: 20 }),
  ],
  uniqueItems: [list(circle), list(circle, { uniqueItems: true })],
  contains: [list(string, { minItems: 1 }), list(string, { minItems: 1, contains: { const: 'a' } })],
  maxContains: [
    list(integer, { contains: { const: 7 } }),
    list(integer, { contains: { const: 7 }, maxContains: 2 }),
  ],
  'a member of a tuple': [{ prefixItems: [string, number] }, { prefixItems: [string, integer] }, 'x[]'],
  'the tail of a tuple': [{ prefixItems: [string] }, { prefixItems: [string], items: false }, 'x[]'],
  'mixed items': [list({ anyOf: [string, integer] }), { anyOf: [list(string), list(integer)] }, 'x[]'],
  'a removed branch': [{ oneOf: [circle, square, line] }, { oneOf: [line, circle] }],
  'inside a branch': [
    { anyOf: [circle, square, nil] },
    { anyOf: [circle, tagged('square', { side: integer }), nil] },
    'x.side',
  ],
  'anyOf to oneOf': [
    { anyOf: [object({ a: string }, ['a']), object({ b: string }, ['b'])] },
    { oneOf: [object({ a: string }, ['a']), object({ b: string }, ['b'])] },
  ],
  'a gap between branches': [
    integer,
    {
      anyOf: [
        { ...integer, maximum: 40 },
        { ...integer, minimum: 42 },
      ],
    },
  ],
  allOf: [
    { allOf: [object({ a: string }), object({ b: string })] },
    { allOf: [object({ a: string }), object({ b: string }, ['b'])] },
    'x.b',
  ],
  'if and then': [ifCard({}), ifCard({ required: ['pin'] }), 'x.pin'],
  recursion: [tree(string), tree(text({ maxLength: 9 })), 'x.name'],
  'only deep in a recursion': [
    tree(string),
    { ...tree(string), properties: { children: list({ properties: { children: { maxItems: 0 } } }) } },
    'x.children[].children',
  ],
}

const equivalents = {
  'a respelt nullable': [
    { type: ['string', 'null'], maxLength: 3 },
    { anyOf: [nil, text({ maxLength: 3 })] },
  ],
  'the nullable of OpenAPI': [text({ nullable: true }), { oneOf: [string, nil] }],
  'a reordered enum': [{ enum: ['a', 'b'] }, text({ oneOf: [{ const: 'b', title: 'B' }, { const: 'a' }] })],
  'an enum and a range': [{ enum: [1, 2, 3] }, { ...integer, exclusiveMinimum: 0, exclusiveMaximum: 4 }],
  'an enum and a pattern': [{ enum: ['on', 'off'] }, text({ pattern: '^o(n|ff)$' })],
  'a boolean and its values': [{ type: 'boolean' }, { enum: [false, true] }],
  'a respelt pattern': [
    text({ pattern: '^\\d{2,3}$' }),
    text({ pattern: '^[0-9]+$', minLength: 2, maxLength: 3 }),
  ],
  'the safe integers': [
    integer,
    { ...integer, minimum: -Number.MAX_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER },
  ],
  'whole numbers': [integer, { ...number, multipleOf: 1 }],
  'a merged allOf': [
    { allOf: [object({ a: string }, ['a']), object({ b: integer })] },
    object({ b: integer, a: string }, ['a']),
  ],
  unevaluatedProperties: [
    { allOf: [object({ a: string })], unevaluatedProperties: false },
    closed({ a: string }),
  ],
  'a tagged union': [{ anyOf: [circle, square, line] }, { oneOf: [line, square, circle] }],
  'a distributed union': [
    object({ a: { type: ['string', 'null'] } }, ['a']),
    { anyOf: [object({ a: string }, ['a']), object({ a: nil }, ['a'])] },
  ],
  'an unrolled recursion': [
    tree(string),
    {
      ...object({ name: string, children: list({ $ref: '#/properties/x/$defs/node' }) }, ['name']),
      $defs: tree(string).$defs,
    },
  ],
  'the two spellings of a tuple': [
    { items: [string, number], additionalItems: false },
    { prefixItems: [string, number], items: false },
  ],
  'annotations and unknown formats': [string, text({ title: 'X', default: 'a', format: 'colour' })],
  'a new optional property of an open object': [object({ a: string }), object({ a: string, b: integer })],
  "a new property that shares another branch's name": [
    { anyOf: [circle, line] },
    { anyOf: [circle, { ...line, properties: { ...line.properties, r: string } }] },
  ],
}

describe.each(Object.entries(narrowings))('%s', (_name, [wide, narrow, place = 'x']) => {
  test('is proved once', () => expect(summary(wide, narrow)).toEqual([`proved ${place}`]))
  test('is no loss the other way round', () => expect(summary(narrow, wide)).toEqual([]))
})

test.each(Object.entries(equivalents))('%s is no change', (_name, [one, other]) => {
  expect([...summary(one, other), ...summary(other, one)]).toEqual([])
})

test('every narrowed place is found, inside a union too', () => {
  const before = { anyOf: [nil, closed({ a: string, b: number, c: string, d: string })] }
  const after = { anyOf: [nil, closed({ a: text({ maxLength: 2 }), b: integer, c: string }, ['c'])] }
  expect(summary(before, after).sort()).toEqual(['proved x.a', 'proved x.b', 'proved x.c', 'proved x.d'])
})

test('closing an object has no witness made of declared properties', () => {
  expect(summary(object({ a: string }), closed({ a: string }))).toEqual(['closed x'])
})

test('what can be neither shown nor ruled out is suspected, and hides no proof', () => {
  const before = object({ a: text({ pattern: '^(x+)-\\1$' }), b: number })
  const after = object({ a: text({ pattern: '^(x+)-\\1y?$' }), b: integer })
  expect(summary(before, after)).toEqual(['proved x.b', 'suspected x.a'])
})

test('a reference to itself and a broken pattern end in a doubt', () => {
  expect(summary(string, { $ref: '#/properties/x' })).toEqual(['suspected '])
  expect(summary(string, text({ pattern: '(' }))).toEqual(['suspected '])
})

test('a property that an open object dropped is named', () => {
  const [before, after] = [
    object({ a: list(object({ b: object({ c: string }) })) }),
    object({ a: list(object({})) }),
  ]
  expect(propertiesBetween(before, after, [])).toEqual([{ kind: 'dropped', path: ['a', 0, 'b'] }])
})

test('the properties of a removed variant are not named one by one', () => {
  const thinner = tagged('line', {})
  expect(propertiesBetween({ oneOf: [circle, line] }, circle, [])).toEqual([])
  expect(propertiesBetween({ oneOf: [circle, line] }, { oneOf: [circle, thinner] }, [])).toEqual([
    { kind: 'dropped', path: ['to'] },
  ])
})

test('a tag that was free text is one loss, however many texts there are', () => {
  const free = object({ kind: string, r: number }, ['kind', 'r'])
  expect(summary(free, { oneOf: [circle, tagged('ball', { r: number })] })).toEqual(['proved x'])
})
