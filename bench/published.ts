import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isObject } from '../harness/core/json.ts'
import type { TracedCall } from '../harness/core/report.ts'
import { install } from './field/install.ts'
import { libraries } from './field/libraries.ts'
import { bareClient } from './support/bare-client.ts'
import { folder, gate, medians, rateRow, type Row } from './support/harness.ts'

interface Work {
  /** A server of the field trial that keeps no data, so that its calls can be sent again. */
  name: string
  runs: number
  /** Its skills are not annotated as read-only, so their calls go one at a time unless the user vouches. */
  isOneByOne?: boolean
}

const works: Work[] = [
  { name: '@modelcontextprotocol/server-everything', runs: 5000 },
  { name: 'mcp-server-time', runs: 1000 },
  { name: '@modelcontextprotocol/server-sequential-thinking', runs: 2000 },
  { name: '@coo-quack/calc-mcp', runs: 300, isOneByOne: true },
]

/** Servers drop a request whose arguments are no object, and the bare client has no deadline. */
function tracedCalls(): TracedCall[] {
  const lines = readFileSync(join(folder, 'reports/trace.jsonl'), 'utf8').trim().split('\n')
  const calls = lines.map((line) => JSON.parse(line) as TracedCall)
  return calls.filter(
    ({ args, outcome }) => isObject(args) && outcome !== 'timed-out' && outcome !== 'crashed',
  )
}

async function rowFor({ name, runs, isOneByOne }: Work): Promise<Row> {
  const library = libraries.find((known) => known.name === name)
  if (library?.start.kind !== 'server') throw new Error(`${name} is no server of the field trial.`)
  const command = [join(install(library).bin, library.start.program)]
  const skips = (library.skip ?? []).flatMap((glob) => ['--skip', glob])
  const flags = ['--suite', 'arguments', '--runs', String(runs), '--allow', '*', ...skips]
  await gate([...flags, '--trace', '--', ...command])
  const calls = tracedCalls()
  const { ours, bare } = await medians(3, {
    async ours() {
      const { suites } = (await gate([...flags, '--', ...command])).report
      const { cases, durationMs } = suites.find((suite) => suite.name === 'arguments')!
      return (1000 * cases) / durationMs
    },
    bare: () => bareClient(command, calls, isOneByOne ? 1 : 64),
  })
  const other = isOneByOne ? 'the same calls, one at a time' : 'the same calls, pipelined'
  return rateRow(`arguments on ${name.replace(/^@.*\//, '')}`, ours, other, bare, 0.5)
}

export async function* publishedRows(): AsyncIterable<Row> {
  for (const work of works) yield await rowFor(work)
}
