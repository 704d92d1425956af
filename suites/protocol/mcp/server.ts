import type { Call, ClientBehaviour, Outcome } from '../../../harness/core/call.ts'
import type { McpEndpoint } from '../../../harness/core/connection.ts'

/** An MCP server under test: the target itself, or the config's `mcp` platform. */
export interface McpServer<Transport extends McpEndpoint['transport'] = McpEndpoint['transport']> {
  endpoint: McpEndpoint & { transport: Transport }
  /** Set for the platform. It keeps the two servers' findings apart. */
  platform?: string
  /** What else a server on stdio is started with. */
  env?: Record<string, string>
  /** Keeps the safe defaults. */
  call(call: Call, client?: ClientBehaviour): Promise<Outcome>
}
