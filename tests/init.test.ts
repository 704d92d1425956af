import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { findCandidates } from '../harness/adoption/init/search.ts'
import { usagesIn } from '../harness/adoption/init/usages.ts'
import { describeTarget } from '../harness/system/target.ts'
import { project, skillgate } from './support/gate.ts'
import { moduleOf } from './support/library.ts'

const sdk = "import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'"
const found = (files) => findCandidates(project(files)).map(({ target }) => describeTarget(target))

describe('what init would start', () => {
  test('of several programs, only the one whose code leads to MCP', () => {
    const files = {
      'package.json': { bin: { 'shop-mcp-wipe': 'bin/wipe.js', shop: 'bin/shop.js' } },
      'bin/wipe.js': "import './db.js'",
      'bin/shop.js': "import '../lib/serve.js'",
      'lib/serve.js': sdk,
      'scripts/purge.py': 'tools = []\ndef execute(sql): pass',
    }
    expect(found(files)).toEqual(['node bin/shop.js'])
  })

  test('the subcommand that serves MCP, and not its neighbours', () => {
    const code = `${sdk}\nif (command === 'wipe') wipe()\nif (command === 'mcp') serve()`
    const [program] = findCandidates(project({ 'package.json': { bin: 'cli.js' }, 'cli.js': code }))
    expect(program.words).toEqual(['mcp'])
  })

  test('the source of a bin that is not built', () => {
    expect(found({ 'package.json': { bin: './dist/main.js' }, 'src/main.ts': sdk })).toEqual([
      'jiti src/main.ts',
    ])
  })

  test.for([
    '[project.scripts]\nwipe = "shop.wipe:run"\n"shop" = "shop.cli:main" # serves',
    "[tool.poetry.scripts]\nshop = 'shop.cli:main'",
  ])('a Python script, from a file with a byte-order mark and CRLF', (table) => {
    const cwd = project({
      'pyproject.toml': `\ufeff${table}\n\n[tool.other]\nx = "shop.serve:other"\n`.replaceAll('\n', '\r\n'),
      'src/shop/cli.py': 'from . import serve',
      'src/shop/serve.py': 'import mcp',
      'src/shop/wipe.py': 'import sqlite3',
    })
    expect(findCandidates(cwd)).toMatchObject([
      {
        target: { command: ['python3', '-c', 'from shop.cli import main; main()'] },
        env: { PYTHONPATH: 'src' },
      },
    ])
  })

  test('the Go program that imports a server, with its subcommand', () => {
    const cwd = project({
      'go.mod': 'module example.com/shop',
      'cmd/migrate/main.go': 'package main\nfunc main() {}',
      'cmd/shop/main.go':
        'package main\nimport "example.com/shop/serve"\nvar c = Command{Use: "stdio"}\nfunc main() {}',
      'serve/serve.go': 'package serve\nimport "github.com/mark3labs/mcp-go/server"',
    })
    expect(findCandidates(cwd)).toMatchObject([
      { target: { command: ['go', 'run', './cmd/shop'] }, words: ['stdio'] },
    ])
  })

  test('a Python module that no manifest names, over the transport that it serves', () => {
    const cwd = project({
      'src/__init__.py': '',
      'src/shop/__init__.py': '',
      'src/shop/main.py': 'from shop import tools\nif __name__ == "__main__":\n  tools.serve()',
      'src/shop/tools.py':
        'app = FastMCP("x")\ndef serve(): app.run(transport="http", port=8123, path="/v1/mcp")',
      'src/shop/app.py': 'if __name__ == "__main__": wipe()',
    })
    expect(findCandidates(cwd)).toMatchObject([
      { target: 'src/shop/tools.py' },
      {
        target: { command: ['python3', '-m', 'shop.main'], url: 'http://localhost:8123/v1/mcp' },
        env: { PYTHONPATH: 'src' },
      },
    ])
  })

  test("of a client's servers, only the project's own, and none of its credentials", () => {
    const mcpServers = {
      browser: { command: 'npx', args: ['-y', '@acme/browser-mcp'] },
      elsewhere: { command: 'node', args: ['../other/server.js'] },
      hosted: { url: 'https://mcp.example.com/mcp' },
      own: {
        command: 'node',
        args: ['${workspaceFolder}/run.js'],
        env: { API_TOKEN: 'hunter2-9f8e7d6c5b', MODE: '${MODE:-test}', DATA_DIR: '${DATA_DIR}' },
      },
    }
    const cwd = project({ '.mcp.json': `// ours\n${JSON.stringify({ mcpServers })}`, 'run.js': '' })
    expect(findCandidates(cwd)).toEqual([
      {
        target: { command: ['node', './run.js'] },
        env: { API_TOKEN: 'stand-in-not-a-real-value', MODE: 'test', DATA_DIR: '{scratch}' },
      },
    ])
  })

  test("takes arguments from the README, and none of its reader's folders", () => {
    const server = { command: 'npx', args: ['-y', 'shop', '--fast', '/Users/me/a', '/Users/me/b'] }
    const cwd = project({ 'README.md': `\`\`\`json\n${JSON.stringify({ mcpServers: { server } })}\n\`\`\`` })
    expect(usagesIn(cwd)).toEqual([{ args: ['--fast', '{scratch}'], env: {} }])
  })
})

test('init ends with a config that runs a server which wants arguments and variables', async () => {
  const cwd = project({
    'package.json': { type: 'module', bin: { shop: 'dist/main.js' } },
    'server.json': {
      packages: [
        {
          transport: { type: 'stdio' },
          packageArguments: [{ type: 'named', name: '--store', format: 'filepath', isRequired: true }],
          environmentVariables: [{ name: 'SHOP_TOKEN', isRequired: true, isSecret: true }],
        },
      ],
    },
    'src/main.ts': `${sdk}
      import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
      const { argv, env }: NodeJS.Process = process
      if (!argv.includes('--stdio') || !argv.includes('--store') || !env.SHOP_TOKEN) process.exit(1)
      if (!env.SHOP_BASE_URL) throw new Error('SHOP_BASE_URL is required')
      const server = new McpServer({ name: 'shop', version: '1.0.0' })
      const annotations = { readOnlyHint: true, openWorldHint: false }
      server.registerTool('ping', { description: 'Answers with pong', annotations }, () => ({ content: [{ type: 'text', text: 'pong' }] }))
      await server.connect(new StdioServerTransport())`,
  })
  expect((await skillgate(['init'], { cwd })).stdout).toContain('Found jiti src/main.ts --stdio --store')
  expect(readFileSync(join(cwd, 'skillgate.config.ts'), 'utf8')).toContain(
    'SHOP_BASE_URL=https://api.example.com',
  )
  const { exitCode, report } = await skillgate(['run', '--suite', 'arguments', '--runs', '1'], { cwd })
  expect([exitCode, report.skills[0].succeeded > 0]).toEqual([0, true])
})

test('a server that serves only HTTP is started, and started again after a crash', async () => {
  const cwd = project({
    'package.json': { type: 'module', scripts: { start: 'node main.js' } },
    'main.js': `${sdk}
      import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
      import { createServer } from 'node:http'
      createServer(async (request, response) => {
        if (request.url !== '/shop/mcp') return response.writeHead(404).end()
        const server = new McpServer({ name: 'shop', version: '1.0.0' })
        server.registerTool('add_visit', { description: 'Counts a visit' }, () => ({ content: [{ type: 'text', text: 'Counted' }] }))
        server.registerTool('fall', { description: 'Falls over' }, () => new Promise(() => setTimeout(() => null.x)))
        const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
        await server.connect(transport)
        await transport.handleRequest(request, response)
      }).listen(process.env.PORT, '127.0.0.1')`,
  })
  expect((await skillgate(['init'], { cwd })).stdout).toContain('Found node main.js, with 2 skills.')
  const { report } = await skillgate(['run', '--suite', 'arguments', '--runs', '1'], { cwd })
  expect([report.problems, report.skills[0].succeeded > 0]).toEqual([[], true])
  expect(report.findings).toMatchObject([{ code: 'crash', location: { file: 'main.js', line: 8 } }])
})

test('init says what to do for a server that cannot start yet', async () => {
  const manifest = { name: 'shop-mcp', bin: 'out/cli.js', scripts: { build: 'tsc' } }
  const { exitCode, stderr } = await skillgate(['init'], { cwd: project({ 'package.json': manifest }) })
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/node out\/cli.js\n.*\n.*Build it first/)])
})

test('where no skill says that it is harmless, init allows those that look so, and their writes are thrown away', async () => {
  const write = `(await import('node:fs')).writeFileSync('data.txt', 'changed'); return n`
  const library = moduleOf({
    add_note: { annotations: {}, body: write },
    delete_all: { annotations: {}, body: write },
  })
  const cwd = project({ 'library.mjs': library, 'data.txt': 'kept' })
  await skillgate(['init'], { cwd })
  const { report } = await skillgate(['run', '--suite', 'arguments', '--runs', '1'], { cwd })
  expect(report.skills.map(({ succeeded }) => succeeded > 0)).toEqual([true, false])
  expect(readFileSync(join(cwd, 'data.txt'), 'utf8')).toBe('kept')
})
