import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import type { Command } from '../command.ts'

export const runCommand: Command = {
  usage: 'run [target] [-- command...]',
  summary: 'Gate a library: a module, a folder, a declarations file, or an MCP server by URL or command',
  gate: 'target',
  examples: [
    "skillgate run ./tools.ts --allow 'get_*'",
    "skillgate run --allow '*' --env 'DATA={scratch}/data.json' -- node server.js",
    "skillgate run http://localhost:3000/mcp --header 'Authorization: Bearer TOKEN'",
    'skillgate run --suite load --duration 1m',
  ],
  run: async ({ source, flags }) =>
    (await import('../execute.ts')).executeRun(source, flags.verbose === true),
  async onUsageError(error, args) {
    const { out, config } = parseArgs({
      args,
      strict: false,
      options: { out: { type: 'string' }, config: { type: 'string' } },
    }).values
    const overrides = typeof out === 'string' && out.trim() ? { out: resolve(out) } : {}
    const { reportFalseStart } = await import('../../engine/run.ts')
    await reportFalseStart({ configFile: typeof config === 'string' ? config : undefined, overrides }, error)
  },
}
