import { Type } from '@google/genai'
import { toStrictJsonSchema } from 'openai/lib/transform'
import { expect, test } from 'vitest'
import { audienceOf, schemaRejections } from '../../suites/contract/providers/index.ts'
import { codesOf, project, skillgate } from '../support/gate.ts'
import { objectWith, skillWith } from '../support/inputs.ts'

const text = { type: 'string' }
const toFirst = { $ref: '#/properties/first' }

test.each([
  text,
  { ...text, contentEncoding: 'base64' },
  { ...text, contentMediaType: 'text/html' },
  { ...text, contentSchema: text },
  { ...text, pattern: '^a', description: 'Any.' },
  { ...text, not: { const: '' } },
  { ...text, $id: 'inner' },
  { ...text, $recursiveAnchor: true },
  { anyOf: [text, { type: 'null' }] },
  { oneOf: [text, { type: 'null' }] },
  { type: 'array', items: [text] },
  { type: 'array', items: text, uniqueItems: true },
  { type: 'array', items: text, maxItems: 3 },
  { ...toFirst, description: 'Any.' },
  { ...toFirst, pattern: '^a' },
  { $ref: 'other.json' },
])("OpenAI's strict mode is judged as its SDK judges it: %j", (second) => {
  const schema = objectWith({ first: text, second }, { additionalProperties: false })
  const refusal = schemaRejections(skillWith(schema), audienceOf(['openai-strict']))
  if (refusal.length > 0) expect(() => toStrictJsonSchema(schema)).toThrow(/strict|\$id/)
  else expect(toStrictJsonSchema(schema)).toMatchObject({ type: 'object' })
})

test("declarations in Gemini's own types are read, called and held to Gemini's rules", async () => {
  const properties = {
    city: { type: Type.STRING, description: 'The city.', minLength: '2', nullable: true },
    days: { type: Type.INTEGER, description: 'How many.', format: 'enum', enum: ['1', '7'] },
  }
  const description = 'Gives the forecast for a city, for some days.'
  const functionDeclarations = [
    { name: 'weather:get', description, parameters: { type: Type.OBJECT, properties, required: ['days'] } },
    {
      name: 'ping',
      description: 'Says whether the service is up.',
      parametersJsonSchema: objectWith({}, { additionalProperties: false }),
    },
  ]
  const source = `export const tools = ${JSON.stringify([{ functionDeclarations }, { googleSearch: {} }])}
    export function execute(name, args) {
      if (name === 'ping') return JSON.stringify(args) === '{}' ? 'up' : { error: 'It takes no arguments.' }
      if (name !== 'weather:get') return { error: 'No such skill.' }
      if (![1, 7].includes(args?.days)) return { error: 'days must be 1 or 7.' }
      if (args.city != null && !(typeof args.city === 'string' && [...args.city].length > 1)) return { error: 'city must be 2 letters or more.' }
      return args.city === undefined ? 'Sunny.' : 'Sunny in ' + args.city.trim()
    }`
  const flags = ['--allow', '*', '--suite', 'contract,arguments', '--runs', '20', '--seed', '1']
  const { report } = await skillgate(['run', 'm.mjs', ...flags], { cwd: project({ 'm.mjs': source }) })
  expect(codesOf(report)).toEqual(['weather:get raw-error'])
  expect(report.findings.find(({ code }) => code === 'raw-error')?.input).toMatchObject({ city: null })
  expect(report.findings.filter(({ code }) => code.startsWith('provider'))).toEqual([])
})
