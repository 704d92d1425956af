import type { Context } from '../codes.ts'
import { callEachOnce, checkDeclining, checkStatelessEra } from './clients.ts'
import { checkBadArguments, checkUnknownTool } from './errors.ts'
import type { McpServer } from './server.ts'
import { checkStdio } from './stdio.ts'

async function checkTransport(context: Context, server: McpServer): Promise<void> {
  const { endpoint } = server
  if (endpoint.transport === 'stdio') await checkStdio(context, { ...server, endpoint })
  else if (endpoint.transport === 'http')
    await (await import('./http.ts')).checkHttp(context, { ...server, endpoint })
  else
    context.notChecked({
      reason: "mcp: the transport's rules, as the target is a server object; run it as a command or a URL",
    })
}

export async function checkMcp(context: Context, server: McpServer): Promise<void> {
  await checkBadArguments(context, server)
  await checkUnknownTool(context, server)
  const exchanges = await callEachOnce(context, server)
  await checkDeclining(context, server, exchanges)
  const eras = checkStatelessEra(context, server, exchanges)
  // On stdio each waits for a process of its own. Over HTTP, rough treatment may end the one server.
  if (server.endpoint.transport === 'http') await eras
  await Promise.all([eras, checkTransport(context, server)])
}
