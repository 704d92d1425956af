import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { initializeParams } from '../../harness/adapters/mcp/handshake.ts'
import type { Call } from '../../harness/core/call.ts'

/**
 * Keeps a window of ready-made calls in flight to an MCP stdio server, and parses the answers. It makes no input and
 * checks nothing. Gives its calls a second, from the end of the handshake.
 */
export async function bareClient(command: string[], calls: readonly Call[], window: number): Promise<number> {
  const server = spawn(command[0]!, command.slice(1), { stdio: ['pipe', 'pipe', 'ignore'] })
  let [sent, answered, started, ended] = [0, 0, 0, 0]
  function write(message: object): void {
    if (!server.stdin.writableCorked) {
      server.stdin.cork()
      process.nextTick(() => server.stdin.uncork())
    }
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  }
  write({ id: 'hello', method: 'initialize', params: initializeParams })
  createInterface({ input: server.stdout }).on('line', (line) => {
    const { id, method } = JSON.parse(line) as { id?: unknown; method?: string }
    if (method) return
    if (id === 'hello') {
      write({ method: 'notifications/initialized' })
      started = performance.now()
    } else if (++answered === calls.length) {
      ended = performance.now()
      server.kill()
    }
    while (sent < calls.length && sent - answered < window) {
      const { skill, args } = calls[sent]!
      write({ id: ++sent, method: 'tools/call', params: { name: skill, arguments: args } })
    }
  })
  await once(server, 'exit')
  return (1000 * calls.length) / (ended - started)
}
