import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { initializeParams } from '../harness/adapters/mcp/session.ts'
import { gate, medians, rateAtTarget, rateRow, target, type Row } from './support/harness.ts'

const bareCalls = 60_000
const window = 64
const runs = ['--suite', 'arguments', '--runs', '2000']

/** One ready-made valid call for each kind of tool in the catalogue. */
const readyCalls = [
  { name: 'search_order_0', arguments: { query: 'red shoes', limit: 5 } },
  { name: 'count_invoice_1', arguments: { since: '2030-01-31', tags: ['a', 'b'] } },
  { name: 'price_parcel_2', arguments: { lines: [{ label: 'box', quantity: 2 }] } },
]

/** Keeps a window of calls in flight and parses the answers. It makes no input and checks nothing. */
async function bareClient(logFile: string): Promise<void> {
  const server = spawn(process.execPath, [target('mcp'), logFile], { stdio: ['pipe', 'pipe', 'ignore'] })
  let [sent, answered] = [0, 0]
  const send = (method: string, params: unknown): void => {
    if (!server.stdin.writableCorked) process.nextTick(() => server.stdin.uncork())
    if (!server.stdin.writableCorked) server.stdin.cork()
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: sent++, method, params })}\n`)
  }
  send('initialize', initializeParams)
  createInterface({ input: server.stdout }).on('line', (line) => {
    JSON.parse(line)
    if (++answered === bareCalls) server.kill()
    while (sent < bareCalls && sent - answered < window)
      send('tools/call', readyCalls[sent % readyCalls.length])
  })
  await once(server, 'exit')
}

export function gateOverMcp(): Promise<number> {
  return rateAtTarget((logFile) => gate([...runs, '--', process.execPath, target('mcp'), logFile]))
}

export async function mcpRows(): Promise<Row[]> {
  const { ours, bare } = await medians(3, { ours: gateOverMcp, bare: () => rateAtTarget(bareClient) })
  return [rateRow('arguments on MCP stdio', ours, 'bare pipelined client', bare, 0.5)]
}
