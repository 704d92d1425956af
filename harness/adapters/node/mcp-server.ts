import { isObject, type JsonObject } from '../../core/json.ts'

/** The part of the MCP SDK's `Transport` that a server uses. The server sets the callbacks. */
interface Transport {
  onmessage?(message: unknown): void
  onclose?(): void
  start(): Promise<void>
  send(message: unknown): Promise<void>
  close(): Promise<void>
}

export interface McpServer {
  connect(transport: Transport): Promise<void>
  close(): Promise<void>
}

/** The low-level `Server` of either SDK version, or the `McpServer` around one. */
export function isMcpServer(value: unknown): value is McpServer {
  const isLowLevel = (server: unknown): server is JsonObject =>
    isObject(server) &&
    typeof server.connect === 'function' &&
    typeof server.getClientCapabilities === 'function'
  return (
    isLowLevel(value) || (isObject(value) && typeof value.connect === 'function' && isLowLevel(value.server))
  )
}

/** Connects the server to our channel, and returns what passes it a message. */
export async function connectServer(
  server: McpServer,
  write: (line: string) => void,
): Promise<(message: unknown) => void> {
  // Its module may have connected it to stdio already.
  await server.close()
  const transport: Transport = {
    start: async () => {},
    send: async (message) => write(`${JSON.stringify(message)}\n`),
    close: async () => transport.onclose?.(),
  }
  await server.connect(transport)
  return (message) => transport.onmessage?.(message)
}
