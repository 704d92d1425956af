import { describe, expect, test } from 'vitest'
import { fixture, project, skillgate } from './support/gate.ts'
import { namesIn, opened } from './support/opened.ts'
import { expectPlantedDefects } from './support/planted.ts'

// tests/interop does the same for the frameworks that are not installed here.
test.each([
  'js/adapter.ts',
  'js/tools-execute.ts',
  'js/tool-objects.ts',
  'js/package',
  'js/mcp-v1.ts',
  'js/mcp-v2-low-level.ts',
  'python/tools_execute.py',
  'python/async_adapter.py',
])('the planted library gives the same findings through %s', (file) =>
  expectPlantedDefects(fixture(`adapters/${file}`)),
)

const declaration = `{ name: 'ping', description: 'Answers.', parameters: { type: 'object' } }`
const tool = `{ description: 'Answers.', parameters: { type: 'object' }, execute: () => 'pong' }`
const server = `
  import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
  import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
  import { z } from 'zod'
  const server = new McpServer({ name: 'pinger', version: '2.0.0' })
  server.registerTool('ping', { inputSchema: { fail: z.boolean().optional() } }, ({ fail }) => {
    if (fail) throw new Error('No.')
    return { content: [{ type: 'text', text: 'pong' }] }
  })`

describe('a module needs no adapter', () => {
  test.each([
    [
      'CommonJS',
      'm.cjs',
      `const api = { tools: [${declaration}], execute: () => 'pong' }; module.exports = api`,
    ],
    ['compiled CommonJS', 'm.cjs', `exports.__esModule = true; exports.default = { ping: ${tool} }`],
    [
      'a function for tools',
      'm.mjs',
      `export const tools = async () => [${declaration}], execute = () => 'pong'`,
    ],
    ['a lone default export', 'ping.mjs', `export default ${tool}`],
    ['a tool exported twice', 'm.mjs', `export const pingTool = ${tool}, all = { ping: pingTool }`],
    ['a toolkit', 'm.mjs', `export const kit = new (class { getTools = () => ({ ping: ${tool} }) })()`],
    ['tools beside others', 'm.mjs', `export const tools = { ping: ${tool} }, unused = ${tool}`],
    [
      'a server on stdio',
      'm.mjs',
      `${server}; export { server }; await server.connect(new StdioServerTransport())`,
    ],
  ])('%s', async (_, file, source) => {
    await opened(project({ [file]: source }), file, async (library) => {
      expect(namesIn(library)).toEqual(['ping'])
      expect(await library.call({ skill: 'ping', args: {} })).toMatchObject({ kind: 'ok', text: 'pong' })
    })
  })

  const stranger = `{ name: 'pang', description: 'Answers too.', handler() {} }`
  test.each([
    `export const tools = [{ name: 'ping', ...${tool} }, ${stranger}, { type: 'web_search' }]`,
    `export const tools = { ping: ${tool}, pang() {} }`,
    `export default { ping: ${tool}, pang: ${stranger}, settings: { retries: 2 } }`,
  ])('an entry that cannot be called is declared, and withheld: %s', async (source) => {
    await opened(project({ 'm.mjs': source }), 'm.mjs', async (library) => {
      expect(namesIn(library)).toEqual(['ping', 'pang'])
      expect(await library.call({ skill: 'pang', args: {} })).toMatchObject({ kind: 'withheld' })
    })
  })

  test('a server object answers as it does on stdio', async () => {
    const root = project({
      'object.mjs': `${server}; export default server`,
      'program.mjs': `${server}; await server.connect(new StdioServerTransport())`,
    })
    const calls = [{}, { fail: true }, { fail: 7 }].map((args) => ({ skill: 'ping', args }))
    const observe = (target: unknown) =>
      opened(root, target as string, async (library) => ({
        info: library.info,
        outcomes: await library.callEach([...calls, { skill: 'other', args: {} }]),
      }))
    const [inMemory, onStdio] = [
      await observe('object.mjs'),
      await observe({ command: ['node', 'program.mjs'] }),
    ]
    expect(inMemory.outcomes).toEqual(onStdio.outcomes)
    expect(inMemory.outcomes.map(({ kind }) => kind)).toEqual(['ok', 'refused', 'refused', 'refused'])
    expect(inMemory.info).toMatchObject({ name: 'pinger', version: '2.0.0', mcp: { transport: 'memory' } })
  })

  test('optional members count, unless they are handlers or belong to a foreign module', async () => {
    const members = 'export function parse() {}; export function reset() {}'
    const root = project({
      'own.mjs': `export const tools = [${declaration}], execute = () => 1; ${members}`,
      'handler.mjs': `export const tools = [{ name: 'reset' }, { name: 'parse' }], execute = () => 1; ${members}`,
      'foreign.mjs': `export const ping = ${tool}; ${members}`,
    })
    const abilitiesOf = (file: string) => opened(root, file, ({ abilities }) => abilities)
    expect(await abilitiesOf('own.mjs')).toMatchObject({ parse: true, reset: true })
    expect(await abilitiesOf('handler.mjs')).toMatchObject({ parse: false, reset: false })
    expect(await abilitiesOf('foreign.mjs')).toMatchObject({ parse: true, reset: false })
  })
})

test.each([
  [
    'm.mjs',
    'export const createServer = () => {}, port = 1',
    /exports: createServer, port\.[^]*no factory[^]*skills: \(\)/,
  ],
  [
    'm.mjs',
    `${server}; server.connect(new StdioServerTransport())`,
    /starts a server on stdio.*run -- node /,
  ],
  ['m.mjs', 'import "./broken.mjs"', /SyntaxError: Unexpected token[^]*broken\.mjs:2/],
  ['m.cjs', '\nconst = 1', /SyntaxError: Unexpected token[^]*m\.cjs:2/],
  ['m.ts', '\nconst a: = 1', /Unexpected token[^]*m\.ts:2/],
  ['m.mjs', '\nthrow new Error("No licence.")', /No licence\.[^]*m\.mjs:2/],
  ['m.mjs', 'import "left-out"', /Cannot find package 'left-out'/],
  ['m.json', '{ "dependencies": {} }', /m\.json: Expected a list of declarations/],
])('%s with %s is explained', async (file, source, message) => {
  const root = project({ [file]: source, 'broken.mjs': '\nconst = 1' })
  await expect(opened(root, file, namesIn)).rejects.toThrow(message)
})

test('a declarations file passes with no handlers, and gives its version', async () => {
  const ping = {
    name: 'ping',
    description: 'Says whether the service is up.',
    input_schema: { type: 'object' },
  }
  const text = `\ufeff${JSON.stringify({ version: '3.1.0', tools: [ping] }, null, 2).replaceAll('\n', '\r\n')}`
  const { exitCode, report } = await skillgate(['run', 'tools.json'], {
    cwd: project({ 'tools.json': text }),
  })
  expect([exitCode, report.library?.version]).toEqual([0, '3.1.0'])
})
