import { describe, expect, test } from 'vitest'
import { objectWith } from '../../tests/support/inputs.ts'
import { placeOf } from '../core/json.ts'
import { compileSchema, type Validator } from './validator.ts'

function faults(schema: unknown, value: unknown) {
  const validator = compileSchema(schema) as Validator
  expect(validator).toMatchObject({ ok: true })
  return validator.violations(value).map(({ path, keyword }) => `${placeOf(path)} ${keyword}`.trim())
}

describe('dialects', () => {
  const draft7 = 'http://json-schema.org/draft-07/schema#'

  test.each([
    ['a 2020-12 tuple', { prefixItems: [{ type: 'string' }] }, ['a'], [1]],
    ['a draft-07 tuple', { $schema: draft7, items: [{ type: 'string' }] }, ['a'], [1]],
    ['a draft-07 tuple with no label', { items: [{ type: 'string' }] }, ['a', 1], [1]],
    ['nullable', { type: 'string', enum: ['a'], nullable: true }, null, 'b'],
    [
      'a nullable reference',
      { $defs: { s: { type: 'string' } }, $ref: '#/$defs/s', nullable: true },
      null,
      1,
    ],
    ['a static $dynamicRef', { $defs: { s: { $anchor: 's', type: 'string' } }, $dynamicRef: '#s' }, 'a', 1],
    ['a draft-04 bound', { minimum: 1, exclusiveMinimum: true }, 2, 1],
    ['unknown words', { type: 'string', format: 'sku', 'x-order': 1, id: 'sku' }, 'a', 1],
    ['a Python pattern', { pattern: '(?i)\\A(?P<twice>[a-z])\\-(?P=twice)\\Z' }, 'A-a', 'a-b'],
    ['a multiple of a cent', { multipleOf: 0.01 }, 19.99, 0.005],
    ['an inherited name', { required: ['toString'] }, { toString: 1 }, {}],
  ])('reads %s', (_name, schema, valid, invalid) => {
    expect(faults(schema, valid)).toEqual([])
    expect(faults(schema, invalid)).toHaveLength(1)
  })

  test('two schemas may have one $id', () => {
    expect(faults({ $id: 'https://a.invalid/s', type: 'string' }, 1)).toEqual(['type'])
    expect(faults({ $id: 'https://a.invalid/s', type: 'number' }, 1)).toEqual([])
  })

  test('a schema is compiled once, and is left as it was', () => {
    const schema = { type: 'string', nullable: true }
    expect(compileSchema(schema)).toBe(compileSchema({ ...schema }))
    expect(schema).toEqual({ type: 'string', nullable: true })
  })
})

describe('violations', () => {
  const tagged = (kind: string, more: object) => objectWith({ kind: { const: kind }, ...more })
  const pet = { oneOf: [tagged('cat', { lives: { maximum: 9 } }), tagged('dog', { lives: { minimum: 0 } })] }
  const nullable = { anyOf: [{ type: 'integer', minimum: 15 }, { type: 'null' }] }

  test.each([
    ['the branch beside null', nullable, 14, ['minimum']],
    ['no branch of its type', nullable, 'a', ['type']],
    ['the branch that the tag names', pet, { kind: 'cat', lives: 10 }, ['lives maximum']],
    ['an unknown tag', pet, { kind: 'eel', lives: 1 }, ['kind enum']],
    ['a missing tag', pet, { lives: 1 }, ['kind required']],
    ['two branches of oneOf', { oneOf: [false, { minimum: 0 }, { maximum: 9 }, false] }, 5, ['oneOf']],
    ['format and pattern as one', { format: 'email', pattern: '@' }, 'a', ['format']],
    ['a key', { propertyNames: { maxLength: 1, pattern: '^a' } }, { bb: 1 }, ['bb propertyNames']],
    ['a missing item', { maxItems: 1, contains: { const: 1 } }, [2, 3], ['maxItems', 'contains']],
    [
      'faults around a union',
      objectWith({ a: { type: 'null' }, b: nullable }),
      { a: 1, b: 1 },
      ['a type', 'b minimum'],
    ],
  ])('names %s', (_name, schema, value, expected) => {
    expect(faults(schema, value)).toEqual(expected)
  })
})

describe('refusals', () => {
  const nested = (depth: number) => Array.from({ length: depth }).reduce((items) => ({ items }), {})
  const doubling = Object.fromEntries(
    Array.from({ length: 40 }, (_, at) => {
      const next = at === 39 ? {} : { $ref: `#/$defs/d${at + 1}` }
      return [`d${at}`, { allOf: [next, next] }]
    }),
  )

  test.each([
    ['text', 'invalid', /must be an object/],
    [objectWith({ a: { type: 'str' } }), 'invalid', /\/properties\/a\/type must be one of .*string.*"str"/],
    [objectWith({ a: { $ref: '#/$defs/gone' } }), 'invalid', /#\/\$defs\/gone$/],
    [{ $ref: 'https://a.invalid/remote.json' }, 'invalid', /remote\.json/],
    [{ pattern: '([' }, 'invalid', /regular expression/],
    [{ anyOf: [{ $ref: '#' }] }, 'invalid', /leads back to itself/],
    [nested(300), 'limit', /200 keys deep/],
    [nested(50_000), 'limit', /too deeply/],
    [{ $defs: doubling, $ref: '#/$defs/d0' }, 'limit', /20000 subschemas/],
  ])('%#: says why', (schema, cause, reason) => {
    expect(compileSchema(schema)).toEqual({ ok: false, cause, reason: expect.stringMatching(reason) })
  })

  test.each(['^(a+)+$', '^(?=(a|aa)+$)', `^${'a?'.repeat(40)}${'a'.repeat(40)}$`])(
    'leaves a value undecided when %s backtracks',
    (pattern) => {
      const validator = compileSchema({ pattern }) as Validator
      expect(validator.judge(`${'a'.repeat(60)}!`)).toBe('undecided')
    },
  )
})
