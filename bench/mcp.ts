import { bareClient } from './support/bare-client.ts'
import { gate, medians, rateAtTarget, rateRow, target, type Row } from './support/harness.ts'

const bareCalls = 60_000
const window = 64
const runs = ['--suite', 'arguments', '--runs', '2000']

/** One ready-made valid call for each kind of tool in the catalogue. */
const readyCalls = [
  { skill: 'search_order_0', args: { query: 'red shoes', limit: 5 } },
  { skill: 'count_invoice_1', args: { since: '2030-01-31', tags: ['a', 'b'] } },
  { skill: 'price_parcel_2', args: { lines: [{ label: 'box', quantity: 2 }] } },
]

function bareOverMcp(): Promise<number> {
  const calls = Array.from({ length: bareCalls }, (_, index) => readyCalls[index % readyCalls.length]!)
  return rateAtTarget((logFile) => bareClient([process.execPath, target('mcp'), logFile], calls, window))
}

export function gateOverMcp(): Promise<number> {
  return rateAtTarget((logFile) => gate([...runs, '--', process.execPath, target('mcp'), logFile]))
}

export async function mcpRows(): Promise<Row[]> {
  const { ours, bare } = await medians(3, { ours: gateOverMcp, bare: bareOverMcp })
  return [rateRow('arguments on MCP stdio', ours, 'bare pipelined client', bare, 0.5)]
}
