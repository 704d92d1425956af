// Runs the generator over the JSON Schema Test Suite: npx jiti bench/schema-suite.ts FOLDER [labels.jsonl]
// The second file gets every labelled value, for a validator in another language to check.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv, type ValidateFunction } from 'ajv'
import { fullFormats } from 'ajv-formats/dist/formats.js'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { isObject, type JsonObject, type Schema } from '../harness/core/json.ts'
import { percent } from '../harness/evidence/percent.ts'
import { createInputs } from '../harness/schema/index.ts'

interface Group {
  description: string
  schema: Schema
  tests: { data: unknown; valid: boolean }[]
}

interface Labelled {
  value: unknown
  valid: boolean
}

const drafts = [
  { folder: 'draft7', label: 'http://json-schema.org/draft-07/schema#', Checker: Ajv },
  { folder: 'draft2020-12', label: 'https://json-schema.org/draft/2020-12/schema', Checker: Ajv2020 },
]

const [suite, labelsFile] = process.argv.slice(2)
if (!suite) throw new Error('Name the folder of a copy of json-schema-org/JSON-Schema-Test-Suite.')

/** Arguments are objects, so each schema becomes a property. Its `$id` keeps its references pointing into it. */
function labelledValues(schema: Schema, label: string): Labelled[] {
  // Without a rule of its own, such as this `allOf`, ajv loops on an embedded schema that is only a `$ref`.
  const value = isObject(schema) ? { $id: 'https://suite.invalid/schema', allOf: [true], ...schema } : schema
  const inputSchema = { $schema: label, type: 'object', properties: { value }, required: ['value'] }
  const annotations = { readOnlyHint: true }
  const skill = {
    name: 'probe',
    description: '',
    inputSchema,
    annotations,
    examples: [],
    disabled: false,
    declaration: {},
  }
  const inputs = createInputs(skill, { seed: 1, scratch: '/scratch' })
  const valid = [...inputs.plausible(4), ...[...inputs.valid(), ...inputs.random(20)].map(({ args }) => args)]
  const invalid = inputs.invalid().map(({ args }) => args)
  return [...valid.map((args) => ({ args, valid: true })), ...invalid.map((args) => ({ args, valid: false }))]
    .filter(({ args }) => isObject(args) && 'value' in args)
    .map(({ args, valid }) => ({ value: JSON.parse(JSON.stringify((args as JsonObject).value)), valid }))
}

function plainValidator(schema: Schema, Checker: typeof Ajv): ValidateFunction | undefined {
  try {
    return new Checker({
      strict: false,
      validateSchema: false,
      logger: false,
      ownProperties: true,
      formats: fullFormats,
    }).compile(schema)
  } catch {
    return undefined
  }
}

/** ajv departs from the standard on some schemas, and is no judge of our labels there. */
function passesCases(check: ValidateFunction, { tests }: Group): boolean {
  try {
    return tests.every(({ data, valid }) => check(data) === valid)
  } catch {
    return false
  }
}

const lines: string[] = []
const rows = drafts.map(({ folder, label, Checker }) => {
  const row = {
    draft: folder,
    schemas: 0,
    satisfiable: 0,
    satisfied: 0,
    values: 0,
    mislabelled: 0,
    unjudged: 0,
  }
  const tests = join(suite, 'tests', folder)
  for (const file of readdirSync(tests).filter((name) => name.endsWith('.json')))
    for (const group of JSON.parse(readFileSync(join(tests, file), 'utf8')) as Group[]) {
      const name = `${folder}/${file}: ${group.description}`
      const values = labelledValues(group.schema, label)
      const check = plainValidator(group.schema, Checker)
      row.schemas++
      if (!check) continue
      lines.push(JSON.stringify({ name, schema: group.schema, values }))
      if (passesCases(check, group)) {
        const wrong = values.filter(({ value, valid }) => check(value) !== valid)
        row.values += values.length
        row.mislabelled += wrong.length
        if (wrong[0]) console.log(`mislabelled  ${name}: ${JSON.stringify(wrong[0]).slice(0, 100)}`)
      } else row.unjudged++
      if (!group.tests.some(({ valid }) => valid)) continue
      row.satisfiable++
      if (values.some(({ valid }) => valid)) row.satisfied++
      else console.log(`no value     ${name}`)
    }
  return { ...row, share: percent(row.satisfied / row.satisfiable) }
})

console.table(rows)
if (labelsFile) writeFileSync(labelsFile, lines.join('\n'))
if (rows.some(({ mislabelled }) => mislabelled > 0)) process.exitCode = 1
