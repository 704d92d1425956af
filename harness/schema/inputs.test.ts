import { describe, expect, test } from 'vitest'
import { z } from 'zod'
import { everyValid, inputsFor, objectWith, scratch } from '../../tests/support/inputs.ts'
import { placeOf, valueAt } from '../core/json.ts'

const person = z.strictObject({ email: z.email(), age: z.int().min(18).max(99).nullable().optional() })
const booking = z.strictObject({
  title: z.string().min(2).max(100),
  start: z.iso.datetime(),
  day: z.iso.date().optional(),
  link: z.url().optional(),
  key: z.uuid().optional(),
  code: z
    .string()
    .regex(/^[A-Z]{3}-\d{4}$/)
    .optional(),
  price: z.number().gt(0).lt(10).optional(),
  seats: z.int().multipleOf(5).min(5).max(50).optional(),
  kind: z.enum(['call', 'visit']).optional(),
  urgent: z.boolean().optional(),
  guests: z.array(person).min(1).max(3).optional(),
  point: z.tuple([z.number().max(90), z.string()]).optional(),
  scores: z.record(z.string(), z.number().min(0)).optional(),
  payment: z
    .discriminatedUnion('by', [
      z.strictObject({ by: z.literal('card'), last: z.string().length(4) }),
      z.strictObject({ by: z.literal('cash'), change: z.number().min(0) }),
    ])
    .optional(),
})

describe.each(['draft-7', 'draft-2020-12'] as const)('a zod schema in %s', (target) => {
  const schema = z.toJSONSchema(booking, { target, reused: 'ref' })
  const inputs = inputsFor(schema)

  test.each([1, 2, 3])('zod agrees with every label under seed %i', (seed) => {
    const seeded = inputsFor(schema, {}, seed)
    expect(everyValid(seeded).filter((args) => !booking.safeParse(args).success)).toEqual([])
    expect(seeded.invalid().filter(({ args }) => booking.safeParse(args).success)).toEqual([])
  })

  test('each constraint is broken by the smallest step', () => {
    const broken = inputs
      .invalid()
      .map(({ args, violation: { path, keyword } }) => [`${placeOf(path)} ${keyword}`, valueAt(args, path)])
    const expected = [
      [' type', null],
      ['title required', undefined],
      ['title minLength', 'q'],
      ['title maxLength', 'q'.repeat(101)],
      ['start format', 'not a date'],
      ['link format', 'not a url'],
      ['key format', 'not-a-uuid'],
      ['code pattern', expect.stringMatching(/^[A-Z]{3}-\d{4}!$/)],
      ['price exclusiveMinimum', 0],
      ['price exclusiveMaximum', 10],
      ['seats multipleOf', 6],
      ['seats maximum', 55],
      ['kind enum', 'callq'],
      ['guests minItems', []],
      ['guests maxItems', expect.objectContaining({ length: 4 })],
      ['guests[].email required', undefined],
      ['guests[].age minimum', 17],
      ['guests[].age type', 30.5],
      ['guests[].skillgateExtra additionalProperties', 'zq'],
      ['point[] maximum', 90.001],
      ['scores.sample minimum', -0.001],
      ['payment.by enum', 'cardq'],
      ['payment.last maxLength', 'qqqqq'],
      ['payment.change minimum', -0.001],
    ]
    for (const negativeCase of expected) expect(broken).toContainEqual(negativeCase)
  })

  test('the valid pass has bounds, null, pairs and each optional field alone', () => {
    const all = inputs.valid().map(({ args }) => args)
    const at = (...path: (string | number)[]) => all.map((args) => valueAt(args, path))
    expect(at('guests', 0, 'age')).toEqual(expect.arrayContaining([18, 99, null]))
    expect(at('title')).toEqual(
      expect.arrayContaining(['qq', 'q'.repeat(100), "zq'zq", '__proto__', '😀'.repeat(50)]),
    )
    expect(at('scores')).toContainEqual({})
    for (const kind of ['call', 'visit'])
      for (const urgent of [true, false]) expect(all).toContainEqual({ ...inputs.minimal(), kind, urgent })
    for (const name of Object.keys(booking.shape).slice(2))
      expect(all.map((args) => Object.keys(args))).toContainEqual(['title', 'start', name])
    expect(all.length).toBeLessThan(400)
  })

  test('a seed gives its own values, every time', () => {
    expect([...inputsFor(schema).random(30)]).toEqual([...inputs.random(30)])
    expect([...inputsFor(schema, {}, 2).random(30)]).not.toEqual([...inputs.random(30)])
    expect([...inputs.random(200)]).toHaveLength(200)
  })

  test('withField fills in the containers on the way', () => {
    const base = inputs.minimal()!
    expect(inputs.withField(base, ['guests', 1, 'age'], 40)).toMatchObject({ guests: [{}, { age: 40 }] })
    expect(inputs.withField(base, ['payment', 'change'], 3)).toMatchObject({
      payment: { by: 'cash', change: 3 },
    })
    expect(inputs.withField(base, ['seats'], 7)).toBeUndefined()
  })
})

test.each([
  ['uniqueItems', { type: 'array', items: { type: 'string' }, uniqueItems: true }],
  ['contains', { type: 'array', items: { type: 'integer' }, contains: { minimum: 50 } }],
  ['items', { type: 'array', prefixItems: [{ type: 'string' }], items: false }],
  ['minProperties', { type: 'object', minProperties: 2 }],
  ['maxProperties', { type: 'object', maxProperties: 2 }],
  ['propertyNames', { type: 'object', propertyNames: { pattern: '^[a-z]+$' } }],
  ['dependentRequired', objectWith({ a: {}, b: {} }, { required: [], dependentRequired: { a: ['b'] } })],
  ['not', { type: 'string', not: { const: 'none' } }],
  ['const', { const: 'only' }],
  ['maximum', { allOf: [{ type: 'integer', maximum: 9 }, { maximum: 5 }] }],
  ['minLength', { type: 'object', patternProperties: { '^x-': { type: 'string', minLength: 3 } } }],
])('%s is broken alone', (keyword, value) => {
  const keywords = inputsFor(objectWith({ value }))
    .invalid()
    .map(({ violation }) => violation.keyword)
  expect(keywords).toContain(keyword)
})

test('the passes keep a base that is known to succeed', () => {
  const inputs = inputsFor(objectWith({ id: { type: 'integer' }, note: { type: 'string' } }), {
    annotations: {},
  })
  const base = { id: 1, note: 'kept' }
  const ofNote = inputs.valid(base).filter(({ path }) => path?.[0] === 'note')
  expect(ofNote.length).toBeGreaterThan(20)
  expect(ofNote.filter(({ args }) => args.id !== 1)).toEqual([])
  expect(inputs.invalid(base).map(({ args }) => args)).toContainEqual({ id: 1 })
})

test('probes evaluate to text that no input holds, and spare a calculator its sums', () => {
  const inputs = inputsFor(
    objectWith({ note: { type: 'string' }, expression: { type: 'string' }, code: { type: 'string' } }),
  )
  const all = inputs.valid()
  const probes = all.filter(({ evaluatesTo }) => evaluatesTo)
  for (const { evaluatesTo } of probes)
    expect(JSON.stringify(all.map(({ args }) => args))).not.toContain(evaluatesTo)
  const script = probes.find(({ purpose }) => purpose === 'JavaScript code')!
  expect(String(new Function(`return ${script.args.note}`)())).toBe(script.evaluatesTo)
  expect(probes.filter(({ path }) => path![0] !== 'note').map(({ purpose }) => purpose)).toEqual([
    'JavaScript code',
    'Python code',
  ])
})

test('shrinking ends at the part that matters', () => {
  const inputs = inputsFor(
    objectWith(
      { text: { type: 'string' }, list: { type: 'array' }, n: { type: 'number' } },
      { required: [] },
    ),
  )
  const fails = (args: unknown) =>
    String(valueAt(args, ['text'])).includes("'") && Number(valueAt(args, ['n'])) > 40
  let smallest: unknown = { text: `${'😀'.repeat(900)}'${'z'.repeat(333)}`, list: [1, [2]], n: 1e308 }
  for (let next = smallest; next; next = [...inputs.simpler(smallest)].find(fails)) smallest = next
  expect(smallest).toEqual({ text: "'", n: 41 })
})

describe('plausible values', () => {
  const first = (name: string, schema: object = {}, skill = {}) =>
    inputsFor(objectWith({ [name]: { type: 'string', ...schema } }), skill).minimal()![name]

  test.each([
    ['timezone', {}, 'Europe/London'],
    ['to_currency', {}, 'EUR'],
    ['unit', { description: 'Either "metric" or "imperial"' }, 'metric'],
    ['ticker', { description: 'A symbol, e.g. MSFT, AAPL' }, 'MSFT'],
    ['branch', { description: "Defaults to the repository's main branch" }, expect.stringMatching(/^sample/)],
    ['size', { examples: ['XL'], default: 'M' }, 'XL'],
    ['query', { description: 'The SQL query to run' }, 'SELECT 1'],
    ['payload', { description: 'A JSON string' }, '{"sample":1}'],
    ['at', { description: 'Time as HH:MM' }, '10:00'],
    ['site', { format: 'uri', examples: ['https://example.com/a'] }, 'https://sample.invalid/a'],
    ['report', { description: 'Path to a CSV file' }, `${scratch}/sample.csv`],
    ['filename', { pattern: '^[a-z]+\\.md$' }, expect.stringMatching(/^[a-z]+\.md$/)],
    ['secret', { pattern: '^(?=.*\\d)(?=.*[A-Z]).{8,}$' }, expect.stringMatching(/\d/)],
    ['pin', { pattern: '^\\d+$', minLength: 40 }, expect.stringMatching(/^\d{40}$/)],
    ['loud', { type: ['boolean', 'string'] }, false],
    ['limit', { type: 'integer', maximum: 4 }, 4],
  ])('%s', (name, schema, expected) => {
    expect(first(name, schema)).toEqual(expected)
  })

  test("the skill's own words count", () => {
    expect(first('path', {}, { name: 'list_directory' })).toBe(scratch)
    expect(first('source', {}, { name: 'move_file' })).toBe(`${scratch}/sample.txt`)
    expect(first('source', {}, { name: 'find_flight' })).not.toContain(scratch)
    expect(first('unit', {}, { description: 'Converts.\n\nArgs:\n    unit (str): "km" or "mi"' })).toBe('km')
  })

  test('a start lies ahead, and before its end', () => {
    const time = { type: 'string', format: 'date-time' }
    const all = inputsFor(objectWith({ start: time, end: time })).plausible(8) as {
      start: string
      end: string
    }[]
    expect(all).toHaveLength(8)
    for (const { start, end } of all) expect(new Date().toISOString() < start && start < end).toBe(true)
  })
})

describe('hard schemas', () => {
  const deep = (depth: number) =>
    Array.from({ length: depth }).reduce((inner) => objectWith({ inner }), { type: 'string' })
  const branch = { $ref: '#' }
  const node = { $ref: '#/$defs/node' }
  const operation = (sign: string) => objectWith({ sign: { const: sign }, left: node, right: node })
  const square = (items: object) => ({ type: 'array', minItems: 500, items })

  test.each([
    [
      'a tree',
      objectWith({
        name: { type: 'string' },
        children: { type: 'array', items: branch },
        left: { anyOf: [branch, { type: 'null' }] },
      }),
    ],
    [
      'an expression',
      objectWith(
        { root: node },
        {
          $defs: {
            node: { oneOf: [...['+', '-', '*'].map(operation), objectWith({ n: { type: 'number' } })] },
          },
        },
      ),
    ],
    [
      'a hopeless map',
      objectWith(
        { value: { minProperties: 4, additionalProperties: branch, $ref: '#' }, note: { type: 'string' } },
        { required: [] },
      ),
    ],
    ['40 levels', deep(40)],
    ['10,000 choices', objectWith({ value: { enum: Array.from({ length: 10_000 }, (_, at) => `v${at}`) } })],
    ['a pattern that backtracks', objectWith({ value: { type: 'string', pattern: '^(\\w+\\s?)*$' } })],
    [
      '2,000 fields',
      objectWith(
        Object.fromEntries(Array.from({ length: 2000 }, (_, at) => [`f${at}`, { type: 'string' }])),
        { required: [] },
      ),
    ],
    [
      'huge maxima',
      objectWith({ a: { type: 'string', maxLength: 1e9 }, b: { type: 'array', maxItems: 1e9 } }),
    ],
    [
      'long lists of long text',
      objectWith({ a: { type: 'array', maxItems: 1000, items: { type: 'string', minLength: 50_000 } } }),
    ],
  ])('%s gives a bounded pass', (_name, schema) => {
    const inputs = inputsFor(schema)
    expect(inputs.unusable).toBeUndefined()
    const all = [...inputs.valid(), ...inputs.invalid(), ...inputs.random(20)]
    expect(all.length).toBeGreaterThan(20)
    expect(all.length).toBeLessThan(2000)
    expect(Math.max(...all.map(({ args }) => JSON.stringify(args).length))).toBeLessThan(2e6)
  })

  test.each([
    [objectWith({ self: branch, other: branch }), /self has to contain itself/],
    [deep(70), /nest more than 64 deep/],
    [objectWith({ text: { type: 'string', minLength: 1e9 } }), /text needs more than 100000 characters/],
    [objectWith({ list: { type: 'array', minItems: 1e9 } }), /list needs more than 1000 items/],
    [objectWith({ cube: square(square(square({}))) }), /more than 10000 values/],
    [objectWith({ text: { type: 'string', pattern: '^(a{9999}){9999}$' } }), /no value was found for text/],
    [objectWith({ n: { type: 'integer', minimum: 2, maximum: 1 } }), /no value was found for n/],
    [{ type: 'array' }, /allows no object/],
    [{ type: 'dict' }, /cannot be used/],
  ])('%#: is unusable, and says why', (schema, reason) => {
    const inputs = inputsFor(schema)
    expect(inputs.unusable).toMatch(reason)
    expect(inputs.valid()).toEqual([])
  })
})
