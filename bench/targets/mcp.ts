import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { annotations, answer, catalogue } from './catalogue.ts'
import { CallLog } from './call-log.ts'

const server = new McpServer({ name: 'catalogue', version: '1.0.0' })
for (const { name, description, input } of catalogue()) {
  server.registerTool(name, { description, annotations, inputSchema: input }, (args: object) => ({
    content: [{ type: 'text', text: JSON.stringify(answer(args)) }],
  }))
}
const transport = new StdioServerTransport()
await server.connect(transport)

const log = new CallLog()
const receive = transport.onmessage
transport.onmessage = (message) => {
  if ('method' in message && message.method === 'tools/call') log.note()
  receive?.(message)
}
