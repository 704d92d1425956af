import { Ajv } from 'ajv'
import addFormats from 'ajv-formats'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { z as z3 } from 'zod/v3'
import { placeOf } from '../../../harness/core/json.ts'
import { createInputs } from '../../../harness/schema/index.ts'
import { assess } from './index.ts'

const shapeOf = (zod: typeof z) =>
  zod.object({
    title: zod.string().min(1).max(100),
    message: zod.string().min(3),
    type: zod.enum(['call', 'visit']),
    path: zod.array(zod.string()).min(1).max(3),
    start_time: zod.string().datetime(),
    durationMinutes: zod.number().int().min(15).max(1440),
    price: zod.number().positive().multipleOf(0.5),
    owner: zod.object({ email: zod.string().email(), site: zod.string().url(), id: zod.string().uuid() }),
    urgent: zod.boolean(),
  })

const inputSchema = z.toJSONSchema(shapeOf(z), { io: 'input', target: 'draft-7' })
const skill = {
  name: 'book',
  description: '',
  inputSchema,
  annotations: {},
  examples: [],
  disabled: false,
  declaration: {},
}
const inputs = createInputs(skill, { seed: 1, scratch: '/scratch' })
const ajv = addFormats(new Ajv({ strict: false }))
const validate = ajv.compile(inputSchema)

/** The place and keyword of each broken constraint whose message grades below 4. */
function faulted(messageFor: (args: unknown) => string | undefined) {
  const invalid = inputs.invalid().filter(({ violation }) => violation.path.length > 0)
  expect(invalid.length).toBeGreaterThan(30)
  const results = invalid.flatMap(({ args, violation: { path, schema, keyword, expected } }) => {
    const text = messageFor(args)
    const others = inputs.fields.map(({ name }) => name).filter((name) => name !== path.at(-1))
    const cause = { kind: 'input', culprit: { path, schema, broken: { keyword, expected }, others } } as const
    const fault =
      text === undefined
        ? undefined
        : assess({ text, cause, args }).shortcomings.find(({ grade }) => grade < 4)
    return fault ? `${fault.sure ? 'error' : 'warning'} ${placeOf(path)} ${keyword}` : []
  })
  return [...new Set(results)]
}

const ajvErrors = (args: unknown) => (validate(args) ? undefined : validate.errors!)
const zodError = (args: unknown) => shapeOf(z).safeParse(args).error

test.each<[string, (args: unknown) => string | undefined]>([
  ["zod 4's message", (args) => zodError(args)?.message],
  ["zod 4's prettifyError", (args) => zodError(args) && z.prettifyError(zodError(args))],
  ["zod 4's treeifyError", (args) => zodError(args) && JSON.stringify(z.treeifyError(zodError(args)))],
  ["zod 3's message", (args) => shapeOf(z3 as never).safeParse(args).error?.message],
  ["ajv's errors", (args) => JSON.stringify(ajvErrors(args))],
])('%s passes', (_, messageFor) => {
  expect(faulted(messageFor)).toEqual([])
})

test.each(['zhCN', 'ja', 'ko', 'de', 'fr', 'es', 'ru', 'ar', 'fi', 'tr', 'th', 'he', 'vi', 'pl'] as const)(
  'zod 4 in the locale %s passes',
  (locale) => {
    const error = z.locales[locale]().localeError
    const messageFor = (args: unknown) => {
      const result = shapeOf(z).safeParse(args, { error })
      return result.error && z.prettifyError(result.error)
    }
    expect(faulted(messageFor)).toEqual([])
  },
)

test("ajv's errorsText passes, but for the list of choices that it leaves out", () => {
  expect(faulted((args) => ajvErrors(args) && ajv.errorsText(ajvErrors(args)))).toEqual(['warning type enum'])
})

test('a message that is cut off from its path fails', () => {
  expect(faulted((args) => zodError(args)?.issues[0].message)).toEqual(
    expect.arrayContaining([
      'error title maxLength',
      'error durationMinutes minimum',
      'error urgent required',
    ]),
  )
})
