import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bareClient } from './support/bare-client.ts'
import { folder, gate, medians, rateAtTarget, rateRow, target, type Row } from './support/harness.ts'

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

export function gateOverMcp(coverage = false): Promise<number> {
  const config = join(folder, 'coverage.json')
  writeFileSync(config, JSON.stringify({ coverage }))
  return rateAtTarget((logFile) =>
    gate([...runs, '--config', config, '--', process.execPath, target('mcp'), logFile]),
  )
}

export async function mcpRows(): Promise<Row[]> {
  const { ours, measured, bare } = await medians(3, {
    ours: gateOverMcp,
    measured: () => gateOverMcp(true),
    bare: bareOverMcp,
  })
  return [
    rateRow('arguments on MCP stdio, coverage off', ours, 'bare pipelined client', bare, 0.5),
    rateRow('the same, coverage on', measured, 'coverage off', ours, 0.7),
  ]
}
