// npm run bench [-- GROUP...]
import { containmentRows } from './containment.ts'
import { hardRows } from './hard-cases.ts'
import { mcpRows } from './mcp.ts'
import { moduleRows, parserRows } from './modules.ts'
import { defaultRunRows, replayRows, scaleRows, startRows } from './overhead.ts'
import { peerRows } from './peers.ts'
import { publishedRows } from './published.ts'
import { suiteRows } from './suites.ts'
import { compileTargets, type Row } from './support/harness.ts'

const groups: Record<string, () => Promise<Row[]> | AsyncIterable<Row>> = {
  mcp: mcpRows,
  module: moduleRows,
  parser: parserRows,
  start: startRows,
  containment: containmentRows,
  default: defaultRunRows,
  replay: replayRows,
  scale: scaleRows,
  suites: suiteRows,
  hard: hardRows,
  published: publishedRows,
  peers: peerRows,
}

const named = process.argv.slice(2)
const unknown = named.find((name) => !Object.hasOwn(groups, name))
if (unknown)
  throw new Error(`There is no group "${unknown}". The groups are ${Object.keys(groups).join(', ')}.`)

compileTargets()
console.log('| Work | skillgate | Beside | Ratio | Target | Met |\n| --- | --- | --- | --- | --- | --- |')
for (const [name, measure] of Object.entries(groups)) {
  if (named.length > 0 && !named.includes(name)) continue
  for await (const { met, ...cells } of await measure())
    console.log(`| ${Object.values(cells).join(' | ')} | ${met ? 'yes' : 'NO'} |`)
}
