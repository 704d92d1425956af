import type { Context } from './codes.ts'
import { checkMcp } from './mcp/check.ts'

export async function run(context: Context): Promise<void> {
  const { library, platforms } = context
  if (library.info.mcp)
    await checkMcp(context, {
      endpoint: library.info.mcp,
      call: (call, client) => library.send({ kind: 'call', ...call, client }),
    })
  // A plain MCP target is checked on every run, and must not pay for loading the other platforms.
  if (platforms.configured.length > 0) await (await import('./apps.ts')).checkApps(context)
}
