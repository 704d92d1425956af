/* oxlint-disable unicorn/no-thenable -- `then` is a keyword of JSON Schema */
import { Ajv2020 } from 'ajv/dist/2020.js'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { lossesBetween } from './index.ts'

// Set DRIFT_RUNS for a longer search.
const settings = { seed: 6, numRuns: Number(process.env.DRIFT_RUNS ?? 250) }
const ajv = new Ajv2020({ strict: false })

const small = fc.integer({ min: 0, max: 3 })
const scalars = [null, true, false, -1, 0, 1, 2, 3, 4, 6, 0.5, 2.5, '', 'a', 'b', 'ab', 'aab', '1', 'abab']
const scalar = fc.constantFrom(...scalars)
const typed = (type, keywords) =>
  fc.record({ type: fc.constant(type), ...keywords }, { requiredKeys: ['type'] })
const ranged = { minimum: small, exclusiveMaximum: small, multipleOf: fc.constantFrom(0.5, 2, 3) }

/** Every object declares both `a` and `b`, so each value below is made of declared properties. */
const { schema } = fc.letrec((tie) => {
  const inner = tie('schema')
  const branches = fc.array(inner, { minLength: 1, maxLength: 3 })
  return {
    schema: fc.oneof(
      { maxDepth: 2, depthSize: 'medium' },
      fc.oneof(
        typed('string', {
          minLength: small,
          maxLength: small,
          pattern: fc.constantFrom('^a', 'b$', '^[ab]*$', '\\d'),
        }),
        typed('integer', ranged),
        typed('number', ranged),
        fc.constantFrom({ type: 'boolean' }, { type: ['string', 'null'] }),
        fc.record({ enum: fc.uniqueArray(scalar, { minLength: 1, maxLength: 4 }) }),
      ),
      fc.record(
        {
          type: fc.constant('object'),
          properties: fc.record({ a: inner, b: inner }),
          required: fc.subarray(['a', 'b']),
          minProperties: small,
          dependentRequired: fc.constant({ a: ['b'] }),
        },
        { requiredKeys: ['type', 'properties'] },
      ),
      fc.record(
        {
          type: fc.constant('array'),
          items: inner,
          prefixItems: fc.tuple(inner),
          minItems: small,
          maxItems: small,
          uniqueItems: fc.boolean(),
        },
        { requiredKeys: ['type', 'items'] },
      ),
      fc.record({ anyOf: branches }),
      fc.record({ oneOf: branches }),
      fc.record({ allOf: fc.tuple(inner, inner) }),
      fc.record({ allOf: fc.tuple(inner), not: inner }),
      fc.record({ allOf: fc.tuple(inner), if: inner, then: inner }),
    ),
  }
})

const some = [null, 0, 1, 2.5, 'a', 'ab']
const values = [
  ...scalars,
  [],
  {},
  ...scalars.flatMap((one) => [[one], [one, one], { a: one }, { b: one }]),
  ...some.flatMap((a) => some.flatMap((b) => [[a, b], { a, b }])),
]

/** The same schema in other words, with each object's properties behind references. */
function respell(root) {
  const $defs = {}
  const refer = (part) => {
    const respelt = visit(part)
    const name = `d${Object.keys($defs).length}`
    $defs[name] = respelt
    return { $ref: `#/$defs/${name}` }
  }
  function visit({
    type,
    enum: choices,
    anyOf,
    oneOf,
    allOf,
    properties,
    items,
    if: condition,
    then,
    ...rest
  }) {
    const parts = [rest, ...(allOf ?? []).map(refer)]
    if (type) parts.push({ anyOf: [type].flat().map((name) => ({ type: name })) })
    if (choices) parts.push({ oneOf: choices.toReversed().map((value) => ({ const: value })) })
    if (anyOf) parts.push({ anyOf: anyOf.toReversed().map(refer) })
    if (oneOf) parts.push({ oneOf: oneOf.toReversed().map(visit) })
    if (properties) parts.push({ properties: { b: refer(properties.b), a: refer(properties.a) } })
    if (items) rest.items = refer(items)
    if (condition) parts.push({ anyOf: [{ not: condition }, visit(then)] })
    return { allOf: parts.toReversed() }
  }
  return { ...visit(root), $defs }
}

/** The schema with one keyword taken out, somewhere. */
function without(node, [choice, ...choices]) {
  const keys = Object.keys(node)
  const key = keys[choice % keys.length]
  if (key === undefined) return node
  const copy = structuredClone(node)
  if (
    typeof node[key] === 'object' &&
    choices.length > 0 &&
    !['enum', 'type', 'required', 'dependentRequired'].includes(key)
  )
    copy[key] = without(node[key], choices)
  else if (
    !Array.isArray(node) &&
    !['a', 'b', 'properties', 'type', 'allOf', 'anyOf', 'oneOf', 'enum', 'items'].includes(key)
  )
    delete copy[key]
  return copy
}

const pairs = fc.oneof(
  fc.tuple(schema, schema),
  fc
    .tuple(schema, fc.array(fc.nat(), { minLength: 1, maxLength: 6 }))
    .map(([one, way]) => [without(one, way), one]),
)

test('every witness is true, and a narrowing that any listed value shows is proved', () => {
  let narrowed = 0
  fc.assert(
    fc.property(pairs, ([before, after]) => {
      const [took, takes] = [ajv.compile(before), ajv.compile(after)]
      const proved = lossesBetween(before, after).filter(({ status }) => status === 'proved')
      for (const { witness } of proved) expect([took(witness), takes(witness)]).toEqual([true, false])
      if (!values.some((value) => took(value) && !takes(value))) return
      narrowed++
      expect(proved).not.toEqual([])
    }),
    settings,
  )
  expect(narrowed).toBeGreaterThan(settings.numRuns / 5)
})

test('equivalent and widened schemas never fail', () => {
  fc.assert(
    fc.property(schema, schema, (one, other) => {
      const losses = [
        ...lossesBetween(one, respell(one)),
        ...lossesBetween(respell(one), one),
        ...lossesBetween(one, { anyOf: [other, one] }),
      ]
      expect(losses).toEqual([])
    }),
    settings,
  )
})
