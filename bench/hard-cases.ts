import { measuredRun, seconds, target, type Row } from './support/harness.ts'

const mostMs = 20_000
const mostMegabytes = 500

/** Each case of `targets/hard.ts`, with the words in the report that show it was handled. */
const cases: [name: string, work: string, evidence: RegExp][] = [
  ['recursive', 'a recursive schema', /invalid-accepted/],
  ['endless', 'a schema that must contain itself', /contain itself, without end/],
  ['deep', 'a schema 60 objects deep', /invalid-accepted/],
  ['deeper', 'a schema 400 objects deep', /more than 200 keys deep/],
  ['backtracking', 'a pattern that backtracks', /slow-pattern/],
  ['enum', '10,000 enum values', /invalid-accepted/],
  ['huge', '200 MB in every answer', /limit of 32 MB/],
  ['pages', 'an endless list of pages', /limit of 2000 pages/],
  ['stubborn', 'SIGTERM ignored, and a grandchild', /mcp-outlives-input/],
]

/** A default run on each hard case, with a cap on skillgate's heap. */
export async function* hardRows(): AsyncIterable<Row> {
  for (const [name, work, evidence] of cases) {
    const command = ['--', process.execPath, target('hard'), name]
    const { report, ms, megabytes } = await measuredRun(command, `--max-old-space-size=${mostMegabytes}`)
    const shown = evidence.exec(JSON.stringify(report))?.[0]
    yield {
      work,
      skillgate: `${seconds(ms)}, ${megabytes} MB`,
      beside: shown ? `reports "${shown}"` : 'not reported',
      ratio: '',
      target: `< ${mostMs / 1000} s, < ${mostMegabytes} MB`,
      met: shown !== undefined && ms < mostMs && megabytes < mostMegabytes,
    }
  }
}
