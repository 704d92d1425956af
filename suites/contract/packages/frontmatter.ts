import { parseDocument } from 'yaml'
import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import type { Reading } from '../../../harness/core/package.ts'
import type { Draft } from '../codes.ts'
import { listed } from '../wording.ts'

const code = 'invalid-frontmatter'
const knownKeys = new Set(['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'])
const longest = { name: 64, description: 1024, compatibility: 500 }
const fenced = /^---[ \t]*\n([^]*?)(?<=\n)---[ \t]*$/m

/** The two parts of a SKILL.md whose lines end in LF. */
export function splitFrontmatter(text: string): { fields: Reading<JsonObject>; body: string } {
  const match = text.startsWith('---') ? fenced.exec(text) : null
  if (match?.index !== 0) {
    const reason = /^---[ \t]*\n/.test(text)
      ? 'The frontmatter has no closing line of ---.'
      : 'It does not begin with frontmatter: a line of ---, the YAML, and another line of ---.'
    return { fields: { ok: false, reason }, body: text }
  }
  return { fields: readFields(match[1] ?? ''), body: text.slice(match[0].length) }
}

function readFields(yaml: string): Reading<JsonObject> {
  try {
    // As in the reference validator, every scalar is text, so `version: 1.0` is no number. The line break keeps
    // the line numbers those of the file.
    const document = parseDocument(`\n${yaml}`, { schema: 'failsafe' })
    if (document.errors[0]) throw document.errors[0]
    const value: unknown = document.toJS() || {}
    return isObject(value)
      ? { ok: true, value }
      : { ok: false, reason: 'The frontmatter is not a mapping of fields.' }
  } catch (error) {
    const [problem] = (error as Error).message.split(/:?\n/)
    const advice = problem?.includes('compact mappings') ? ' Put quotes around a value that holds ": ".' : ''
    return { ok: false, reason: `The frontmatter is not valid YAML: ${problem}.${advice}` }
  }
}

function textProblem(value: unknown, limit: number): string | undefined {
  if (value === undefined) return 'is missing'
  if (value !== null && typeof value !== 'string') return 'must be text'
  const { length } = [...(value ?? '').trim()]
  if (length === 0) return 'is empty'
  return length > limit ? `has ${length} characters, and the limit is ${limit}` : undefined
}

function nameProblem(written: string, folder: string): string | undefined {
  const name = written.trim().normalize('NFKC')
  if (name !== name.toLowerCase() || /[^\p{L}\p{N}-]/u.test(name))
    return `"${name}" may hold only lower-case letters, digits and hyphens`
  if (/^-|--|-$/.test(name)) return `"${name}" may not begin or end with a hyphen, or have two in a row`
  return name === folder.normalize('NFKC')
    ? undefined
    : `"${name}" differs from that of its folder, "${folder}"`
}

function* errorsIn(
  fields: JsonObject,
  folder: string,
): Generator<[key: string, problem: string | undefined]> {
  yield ['name', textProblem(fields.name, longest.name) ?? nameProblem(String(fields.name), folder)]
  yield ['description', textProblem(fields.description, longest.description)]
  if ('compatibility' in fields)
    yield ['compatibility', textProblem(fields.compatibility, longest.compatibility)]
  if (fields.metadata && !isObject(fields.metadata)) yield ['metadata', 'must be a mapping of names to text']
}

/** What the specification rules out, but some agents read. */
function* doubtsIn(fields: JsonObject): Generator<[key: string, message: string]> {
  const isNested = (value: unknown): boolean => typeof value === 'object' && value !== null
  const unknown = Object.keys(fields).filter((key) => !knownKeys.has(key))
  if (unknown.length > 0)
    yield [
      'other fields',
      `The specification has no field ${listed(unknown)}, and its validator rejects any. Others belong under metadata.`,
    ]
  if (isObject(fields.metadata) && Object.values(fields.metadata).some(isNested))
    yield ['metadata', 'The values under metadata should all be text.']
  if (isNested(fields['allowed-tools']))
    yield ['allowed-tools', 'allowed-tools should be one text, with spaces between the tools.']
}

export function* frontmatterFaults(fields: Reading<JsonObject>, folder: string): Generator<Draft> {
  if (!fields.ok) return yield { code, message: fields.reason }
  for (const [place, problem] of errorsIn(fields.value, folder))
    if (problem) yield { code, place, message: `The ${place} ${problem}.` }
  for (const [place, message] of doubtsIn(fields.value)) yield { code, place, severity: 'warning', message }
}
