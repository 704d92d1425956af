import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { Ajv } from 'ajv'
import fc from 'fast-check'
import { initializeParams } from '../harness/adapters/mcp/session.ts'
import { gate, medians, rateAtTarget, rateRow, target, type Row } from './support/harness.ts'
import library from './targets/module.ts'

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

/** The loop that one would write by hand, in the library's own process. */
function bareLoop(): number {
  const date = fc.date({ noInvalidDate: true }).map((moment) => moment.toISOString().slice(0, 10))
  const lines = fc.array(fc.record({ label: fc.string(), quantity: fc.integer({ min: 0, max: 110 }) }), {
    maxLength: 11,
  })
  const arbitraries = [
    fc.record(
      {
        query: fc.string(),
        limit: fc.integer({ min: 0, max: 51 }),
        sort: fc.constantFrom('new', 'old', 'best'),
      },
      { requiredKeys: ['query'] },
    ),
    fc.record(
      { since: date, open: fc.boolean(), tags: fc.array(fc.string(), { maxLength: 6 }) },
      { requiredKeys: ['since'] },
    ),
    fc.record({ lines, rush: fc.boolean() }, { requiredKeys: ['lines'] }),
  ]
  const started = performance.now()
  const ajv = new Ajv({ validateSchema: false, validateFormats: false })
  const skills = library.skills() as { name: string; parameters: object }[]
  for (const [index, { name, parameters }] of skills.entries()) {
    const isValid = ajv.compile(parameters)
    const property = fc.property(
      arbitraries[index % arbitraries.length] as fc.Arbitrary<unknown>,
      (args) => isValid(args) !== 'error' in (library.call(name, args) as object),
    )
    fc.assert(property, { numRuns: bareCalls / skills.length, seed: 1 })
  }
  return (1000 * bareCalls) / (performance.now() - started)
}

async function gateOnModule(): Promise<number> {
  const suite = (await gate([target('module'), ...runs])).report.suites.find(
    ({ name }) => name === 'arguments',
  )
  return suite ? (1000 * suite.cases) / suite.durationMs : 0
}

export async function moduleRows(): Promise<Row[]> {
  const { ours, bare } = await medians(3, { ours: gateOnModule, bare: bareLoop })
  return [rateRow('arguments on a module', ours, 'fast-check and ajv loop', bare, 0.5)]
}
