import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { providerNames } from '../harness/core/settings/contract.ts'
import { audienceOf } from '../suites/contract/providers/index.ts'
import { checkSkill } from '../suites/contract/skill.ts'
import { inputsFor, objectWith, skillWith } from './support/inputs.ts'

const settings = { seed: 1, numRuns: 150 }
const name = fc.constantFrom('a', 'id', 'path', 'url', 'start', 'a/b~', 'é %', '')
const small = fc.nat(4)
const type = fc.constantFrom('string', 'integer', 'number', 'boolean', 'object', 'array', 'null')

const { schema } = fc.letrec((tie) => {
  const inner = tie('schema')
  const several = fc.array(inner, { minLength: 1, maxLength: 3 })
  const keywords = {
    type: fc.oneof(type, fc.uniqueArray(type, { minLength: 1, maxLength: 3 })),
    enum: fc.uniqueArray(fc.constantFrom(1, 'a', '', null, true), { minLength: 1 }),
    pattern: fc.constantFrom('^a', '^\\d+$', 'z$'),
    required: fc.uniqueArray(name, { maxLength: 2 }),
    properties: fc.dictionary(name, inner, { maxKeys: 3, noNullPrototype: true }),
    default: fc.jsonValue({ maxDepth: 1 }),
    uniqueItems: fc.boolean(),
    multipleOf: fc.constantFrom(2, 0.5),
    $ref: fc.constant('#'),
    ...each(
      'minimum exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties',
      small,
    ),
    ...each('items additionalProperties propertyNames not if then else', inner),
    ...each('allOf anyOf oneOf prefixItems', several),
  }
  const entry = fc.oneof(...Object.entries(keywords).map(([key, value]) => fc.tuple(fc.constant(key), value)))
  const object = fc.array(entry, { maxLength: 4 }).map((entries) => Object.fromEntries(entries))
  return {
    schema: fc.oneof({ maxDepth: 3 }, fc.constantFrom({}, { type: 'string' }, true, false), {
      arbitrary: object,
      weight: 6,
    }),
  }
})

function each(keywords: string, value: fc.Arbitrary<unknown>) {
  return Object.fromEntries(keywords.split(' ').map((keyword) => [keyword, value]))
}

test('plain ajv agrees with every label, whatever the schema', () => {
  let checked = 0
  fc.assert(
    fc.property(schema, fc.boolean(), (value, readOnlyHint) => {
      const root = objectWith({ value }, { required: [] })
      const inputs = inputsFor(root, { annotations: { readOnlyHint } })
      const check = new Ajv2020({
        strict: false,
        allErrors: true,
        meta: false,
        validateSchema: false,
      }).compile(root)
      const valid = [...inputs.valid(), ...inputs.random(5)]
      expect(valid.filter(({ args }) => !check(JSON.parse(JSON.stringify(args))))).toEqual([])
      expect(inputs.invalid().filter(({ args }) => check(args))).toEqual([])
      checked += valid.length
    }),
    settings,
  )
  expect(checked).toBeGreaterThan(3000)
})

test('a keyword that holds anything at all is judged, and crashes nothing', () => {
  const keyword = fc.constantFrom(
    ...'type enum pattern required properties items $ref $id anyOf format nullable examples description exclusiveMinimum'.split(
      ' ',
    ),
  )
  const junk = fc.dictionary(keyword, fc.oneof(fc.jsonValue({ maxDepth: 2 }), schema), { maxKeys: 2 })
  const codes = new Set<string>()
  fc.assert(
    fc.property(fc.oneof(junk, schema), (value) => {
      const root = objectWith({ value })
      for (const { code } of checkSkill(skillWith(root), audienceOf(providerNames), true).drafts)
        codes.add(code)
      const inputs = inputsFor(root)
      expect(inputs.valid().length > 0).toBe(inputs.unusable === undefined)
    }),
    settings,
  )
  expect([...codes]).toEqual(expect.arrayContaining(['invalid-schema', 'provider-rejects-schema']))
})
