import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { initializeParams } from '../harness/adapters/mcp/handshake.ts'
import { loadSettings } from '../harness/config/index.ts'
import { createPlaceholders } from '../harness/engine/placeholders.ts'
import { Sandbox } from '../harness/sandbox/index.ts'
import { spawnChild, spawnDirectly } from '../harness/system/child.ts'
import { install } from './field/install.ts'
import { libraries } from './field/libraries.ts'
import { folder, medians, rateRow, type Row } from './support/harness.ts'

const callCount = 1500
const read = { name: 'read_graph', arguments: {} }
const write = { name: 'delete_entities', arguments: { entityNames: ['none'] } }

/** Starts the server, and calls it one call at a time. Its file lies in the project, the slowest place to write. */
async function serve(program: string, isContained: boolean, call?: object): Promise<number> {
  const root = mkdtempSync(join(folder, 'project-'))
  const settings = { ...(await loadSettings({ configFile: false, overrides: {} })), root }
  const placeholders = await createPlaceholders(settings)
  const began = performance.now()
  const sandbox = isContained ? await Sandbox.open(settings, placeholders, () => undefined) : undefined
  if (sandbox?.lack) throw new Error(sandbox.lack)
  const cwd = sandbox?.inward(root) ?? root
  const env = { PATH: process.env.PATH, MEMORY_FILE_PATH: join(cwd, 'memory.jsonl') }
  const options = { cwd, env, channel: false, role: 'library' as const }
  const child = spawnChild([program], options, sandbox?.spawn ?? spawnDirectly)
  const lines = createInterface({ input: child.stdout })
  const ask = (method: string, params?: object): Promise<unknown> => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`)
    return once(lines, 'line')
  }
  await ask('initialize', initializeParams)
  const ready = performance.now()
  for (let left = call ? callCount : 0; left > 0; left--) await ask('tools/call', call)
  const result = call ? (1000 * callCount) / (performance.now() - ready) : ready - began
  await child.stop(0)
  await sandbox?.close()
  for (const end of ['', '.sandbox'])
    rmSync(dirname(placeholders.scratch) + end, { recursive: true, force: true })
  return result
}

export async function* containmentRows(): AsyncIterable<Row> {
  const library = libraries.find(({ name }) => name === '@modelcontextprotocol/server-memory')
  if (library?.start.kind !== 'server') throw new Error('server-memory is no server of the field trial.')
  const program = join(install(library).bin, library.start.program)
  const measure = (rounds: number, call?: object): Promise<Record<'contained' | 'free', number>> =>
    medians(rounds, { contained: () => serve(program, true, call), free: () => serve(program, false, call) })
  const { contained, free } = await measure(9)
  yield {
    work: 'A start of server-memory',
    skillgate: `contained: ${Math.round(contained)} ms`,
    beside: `free: ${Math.round(free)} ms`,
    ratio: `+${Math.round(contained - free)} ms`,
    target: 'under +100 ms',
    met: contained - free < 100,
  }
  for (const [work, call] of Object.entries({ reads: read, writes: write })) {
    const rates = await measure(5, call)
    yield rateRow(`Its ${work}, contained`, rates.contained, 'free', rates.free, 0.9)
  }
}
