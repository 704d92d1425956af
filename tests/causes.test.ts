import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { project, skillgate } from './support/gate.ts'

const lineOf = (source: string, mark: string) =>
  source.split('\n').findIndex((line) => line.includes(mark)) + 1
const rawErrors = ({ findings }) =>
  Object.fromEntries(findings.filter(({ code }) => code === 'raw-error').map((one) => [one.skill, one]))
const quick = ['--suite', 'contract,arguments', '--runs', '5', '--allow', '*']

const helper = `export function initial(name) {
  return name.match(/[a-z]/i)[0] // shared
}`

// The SDK catches the exceptions, and all three have the same message.
const server = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { z } from 'zod'
import { initial } from './helper.mjs'

const server = new McpServer({ name: 'names', version: '1.0.0' })
const about = (description) => ({ description, inputSchema: { name: z.string().describe('A name') } })
const say = (text) => ({ content: [{ type: 'text', text }] })
server.registerTool('greet', about('Greets a person by their initial'), async ({ name }) => say(initial(name)))
server.registerTool('badge', about('Prints the letter on a visitor badge'), async ({ name }) => say(initial(name)))
server.registerTool('shout', about('Gives the first letter, loudly'), async ({ name }) => {
  return say(name.match(/[a-z]/i)[0]) // own
})
server.registerTool('silent', { inputSchema: {} }, async () => say('hush'))
await server.connect(new StdioServerTransport())`

test('on an MCP server, one throw site is one cause, in every report, and can be accepted as one', async () => {
  const root = project({ '.git/HEAD': '', 'api/server.mjs': server, 'api/helper.mjs': helper })
  const cwd = join(root, 'api')
  const run = () =>
    skillgate(['run', ...quick, '--', 'node', 'server.mjs'], { cwd, env: { GITHUB_ACTIONS: 'true' } })
  const { report, stdout } = await run()
  const { greet, badge, shout } = rawErrors(report)
  expect([greet.location, badge.location, shout.location]).toEqual([
    { file: 'helper.mjs', line: lineOf(helper, '// shared') },
    { file: 'helper.mjs', line: lineOf(helper, '// shared') },
    { file: 'server.mjs', line: lineOf(server, '// own') },
  ])
  expect(badge.cause).toBe(greet.cause)
  expect(shout.cause).not.toBe(greet.cause)
  expect(report.findings.find(({ code }) => code === 'missing-description')?.location).toEqual({
    file: 'server.mjs',
    line: lineOf(server, "'silent'"),
  })
  expect(stdout).toContain('3 errors from 2 causes')
  expect(stdout.match(/^::error .*,file=api\/helper.mjs,line=2::/gm)).toHaveLength(1)
  const [{ results }] = JSON.parse(readFileSync(join(cwd, 'reports/report.sarif'), 'utf8')).runs
  expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('api/helper.mjs')

  expect((await skillgate(['explain', greet.cause], { cwd })).stdout).toMatch(/error greet[^]*error badge/)
  await skillgate(['accept', greet.cause], { cwd })
  const { accepted } = JSON.parse(readFileSync(join(cwd, 'skillgate.accepted.json'), 'utf8'))
  expect(accepted.map(({ skill }) => skill)).toEqual(['badge', 'greet'])
})

const python = `SCHEMA = {"type": "object", "properties": {"名字": {"type": "string"}}, "required": ["名字"]}
tools = [
    {"name": name, "description": "取名字的首字母", "parameters": SCHEMA}
    for name in ("greet", "badge", "shout")
]


def initial(name):
    return name[0]  # shared


async def execute(name, args):
    if not isinstance(args, dict) or not isinstance(args.get("名字"), str):
        return {"error": "名字必须是字符串"}
    try:
        if name == "shout":
            return {"letter": args["名字"][0]}  # own
        return {"letter": initial(args["名字"])}
    except Exception as error:
        return {"error": str(error)}
`

test('in Python, the line is that which raised, though the skill caught it', async () => {
  const { report } = await skillgate(['run', '技能.py', ...quick], { cwd: project({ '技能.py': python }) })
  const { greet, badge, shout } = rawErrors(report)
  expect([greet, badge, shout].map(({ location }) => location)).toEqual(
    ['# shared', '# shared', '# own'].map((mark) => ({ file: '技能.py', line: lineOf(python, mark) })),
  )
  expect(new Set([greet.cause, badge.cause, shout.cause]).size).toBe(2)
})

const typescript = `interface Arguments {
  text: string
}

const parameters = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] }
export const tools = ['upper', 'lower', 'size', 'last'].map((name) => ({ name, description: name, parameters }))

export function execute(name: string, args: Arguments): unknown {
  const text = args?.text
  if (name === 'upper') return text.toUpperCase()
  if (name === 'lower') return text.toLowerCase()
  if (name === 'size') return { size: String(text).length }
  if (name !== 'last') return { error: 'There is no such tool.' }
  if (typeof text !== 'string') return { error: 'text must be a string' }
  return text.at(-1)!.trim() // own
}`

test('all that validation would cure is one cause, and what valid input breaks is another', async () => {
  const { report } = await skillgate(['run', 'tools.ts', ...quick], {
    cwd: project({ 'tools.ts': typescript }),
  })
  const { upper, lower, last } = rawErrors(report)
  const accepts = report.findings.find(({ code }) => code === 'invalid-accepted')!
  expect([lower.cause, accepts.cause]).toEqual([upper.cause, upper.cause])
  expect(accepts.location).toEqual({ file: 'tools.ts', line: lineOf(typescript, "=== 'size'") })
  expect(last.cause).not.toBe(upper.cause)
  expect(last.location).toEqual({ file: 'tools.ts', line: lineOf(typescript, '// own') })
})
