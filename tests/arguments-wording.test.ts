import { expect, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'
import { gateModule } from './support/library.ts'

// The exceptions are real ones, so a change in Python's wording shows here.
const python = `
import base64, datetime, decimal, random, statistics, string

def explained(day):
    try:
        return datetime.date.fromisoformat(day).year
    except ValueError as error:
        raise ValueError(f"day must look like 2031-01-31 ({error})")

def unknown(name):
    raise KeyError("No such customer here")

SKILLS = {
    "bad_day": ("day", "string", lambda day: datetime.date.fromisoformat(day).year),
    "bad_money": ("amount", "string", lambda amount: str(decimal.Decimal(amount))),
    "bad_key": ("currency", "string", lambda currency: {"USD": 1}[currency]),
    "bad_decode": ("data", "string", lambda data: base64.b64decode(data).hex()),
    "bad_template": ("name", "string", lambda name: string.Template("Hi " + name).substitute()),
    "bad_roll": ("sides", "integer", lambda sides: random.randint(1, sides) > 0),
    "bad_mean": ("count", "integer", lambda count: statistics.mean([1] * min(max(count, 0), 9))),
    "bad_calculate_share": ("people", "integer", lambda people: 100.0 / people),
    "bad_words": ("words", "string", lambda words: f"Words: {map(str.upper, words.split())}"),
    "bad_reminder": ("visit", "integer", lambda visit: f"See you about {dict().get(visit)}."),
    "good_title": ("shelf", "integer", lambda shelf: "And Then There Were None"),
    "good_encoding": ("encoding", "string", lambda encoding: "text".encode(encoding if encoding.isalnum() else "zq").hex()),
    "good_formula": ("formula", "string", lambda formula: eval("zq", {})),
    "good_day": ("day", "string", explained),
    "good_key": ("name", "string", unknown),
}
tools = [
    {"name": name, "parameters": {"type": "object", "properties": {field: {"type": kind}}, "required": [field]}}
    for name, (field, kind, _) in SKILLS.items()
]

def execute(name, args):
    if name not in SKILLS:
        return {"error": "No such skill."}
    field, kind, handler = SKILLS[name]
    if not isinstance(args, dict) or type(args.get(field)) is not {"string": str, "integer": int}[kind]:
        return {"error": f"{field} must be of type {kind}."}
    try:
        return handler(args[field])
    except Exception as error:
        return {"success": False, "message": f"Tool failed: {error}"}
`

test("the standard library's exceptions are known behind a catch-all, unless the author explains them", async () => {
  const { report } = await skillgate(
    ['run', 'lib.py', '--suite', 'arguments', '--allow', '*', '--runs', '0'],
    {
      cwd: project({ 'lib.py': python }),
    },
  )
  const blamed = new Set(codesOf(report).map((finding) => finding.split(' ')[0]))
  expect([...blamed]).toEqual(
    report.skills
      .map(({ name }) => name)
      .filter((name) => name.startsWith('bad_'))
      .sort(),
  )
})

test('a skill that checks nothing gets five findings, not one for each field', async () => {
  const properties = Object.fromEntries([...'abcdefghij'].map((name) => [name, { type: 'integer' }]))
  const source = `export const tools = [${JSON.stringify({ name: 'note', parameters: { type: 'object', properties } })}]
    export const execute = (name) => (name === 'note' ? 'noted' : { error: 'No such skill.' })`
  const { report } = await skillgate(['run', 'lib.mjs', '--suite', 'arguments', '--allow', '*'], {
    cwd: project({ 'lib.mjs': source }),
  })
  expect(codesOf(report)).toEqual(Array(5).fill('note invalid-accepted'))
})

const only = ['--suite', 'arguments', '--allow', '*', '--runs', '0']

test('on MCP, "does not exist" is a failure from a write, and an answer from a read or a deletion', async () => {
  const { report } = await gateModule(
    `import { McpServer } from '@modelcontextprotocol/server'
    import { z } from 'zod'
    export const server = new McpServer({ name: 'pages', version: '1.0.0' })
    for (const name of ['update_page', 'find_page', 'delete_page'])
      server.registerTool(name, { inputSchema: z.object({ page: z.enum(['home', 'old']) }) }, ({ page }) => ({
        content: [{ type: 'text', text: page === 'home' ? 'Done.' : 'Page old does not exist' }],
      }))`,
    only,
  )
  expect(codesOf(report)).toEqual(['update_page failure-as-success'])
})

test('a store that one write has spoilt is one finding, not one for each later skill', async () => {
  const { report } = await gateModule(
    `let file = '[0'
    const parameters = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] }
    export const tools = ['add_line', 'delete_line', 'delete_word'].map((name) => ({ name, parameters }))
    export function execute(name, args) {
      if (!/_(line|word)$/.test(name) || typeof args?.text !== 'string') return { error: 'text must be a string.' }
      if (name === 'add_line') file += ',"' + args.text + '"'
      else JSON.parse(file + ']')
      return 'Done.'
    }`,
    only,
  )
  expect(codesOf(report)).toEqual(['raw-error'])
})

test('a finding says where skillgate had put a sample file', async () => {
  const { report } = await gateModule(
    `import { existsSync } from 'node:fs'
    const parameters = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] }
    export const tools = [{ name: 'read_heading', parameters }]
    export function execute(name, args) {
      if (name !== 'read_heading' || typeof args?.path !== 'string') return { error: 'path must be a string.' }
      return existsSync(args.path) && args.path.endsWith('.txt') ? args.heading.trim() : { error: 'No such file: ' + args.path }
    }`,
    only,
  )
  expect(report.findings[0].message).toContain('had put sample content at {scratch}/')
})
