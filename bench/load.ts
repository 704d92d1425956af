// npx jiti bench/load.ts [front] [faults] [healthy] [release]
// With no word it measures the front. The others check verdicts at full length, and exit 1 on a wrong one.
import { once } from 'node:events'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { x } from 'tinyexec'
import type { Exhibit, Report } from '../harness/core/report.ts'
import { packageFile } from '../harness/system/files.ts'
import { findK6 } from '../harness/system/k6.ts'
import type { Plan, Summary } from '../loadtests/plan.ts'

const folder = await mkdtemp(join(tmpdir(), 'skillgate-bench-'))
const notebook = packageFile('fixtures/load/notebook.ts')

async function gate(...words: string[]): Promise<Report> {
  const bin = packageFile('dist/harness/cli/bin.js')
  await x(process.execPath, [bin, 'run', ...words, '--suite', 'load', '--out', folder], {
    nodeOptions: { cwd: folder },
  })
  return JSON.parse(await readFile(join(folder, 'report.json'), 'utf8')) as Report
}

const exhibitsOf = (report: Report): Exhibit[] => report.suites.flatMap((suite) => suite.exhibits)
const totalsOf = (report: Report): (string | number)[] =>
  exhibitsOf(report).find((exhibit) => exhibit.kind === 'table')?.rows[0] ?? []

function check(label: string, report: Report, expected: string): void {
  const found =
    report.findings.map(({ skill, code }) => (skill ? `${skill} ${code}` : code)).join(', ') || report.verdict
  if (found !== expected) process.exitCode = 1
  const seconds = (report.durationMs / 1000).toFixed(0)
  console.log(
    `${found === expected ? 'right' : 'WRONG'}  ${label}: ${found} (${totalsOf(report)[1]} calls, ${seconds} s)`,
  )
  for (const line of [...report.findings.map((finding) => finding.message), ...report.problems])
    console.log(`       ${line}`)
}

/** Requests a second that the same script and users get from a server that does nothing. */
async function bareRate(seconds: number): Promise<number> {
  const server = createServer((_, response) => response.end('[]'))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const plan: Plan = {
    front: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    scenarios: [{ name: 'bare', users: 100, durationMs: seconds * 1000, timeoutMs: 10_000 }],
  }
  const [planFile, summaryFile] = [join(folder, 'plan.json'), join(folder, 'summary.json')]
  await writeFile(planFile, JSON.stringify(plan))
  const options = [
    '--quiet',
    '--no-usage-report',
    '--address=',
    `--env=PLAN=${planFile}`,
    `--env=SUMMARY=${summaryFile}`,
  ]
  // skillgate starts k6 in a session of its own, which on a busy Linux machine gets its own share of the processor.
  await x(findK6() ?? 'k6', ['run', ...options, packageFile('loadtests/users.ts')], {
    throwOnError: true,
    nodeOptions: { detached: true },
  })
  server.close()
  return (JSON.parse(await readFile(summaryFile, 'utf8')) as Summary).requests / seconds
}

const parts: Record<string, () => Promise<void>> = {
  async front() {
    const ratios: number[] = []
    for (let round = 0; round < 5; round++) {
      const front = Number(totalsOf(await gate(notebook, '--skip', '!count_words', '--duration', '10s'))[2])
      const bare = await bareRate(10)
      ratios.push(front / bare)
      console.log(`front ${front} a second, bare server ${Math.round(bare)}`)
    }
    console.log(`The front keeps ${Math.round(100 * (ratios.sort((a, b) => a - b)[2] ?? 0))}% (median of 5).`)
  },

  async faults() {
    const expected = {
      leak: 'count_words memory-leak',
      'leak-in-writer': 'add_note memory-leak',
      'leak-everywhere': 'memory-leak',
      'endless-cache': 'count_words memory-leak',
      refusals: 'low-success-rate',
      lock: 'high-latency',
      pool: 'low-success-rate',
      stall: 'low-success-rate',
      death: 'died-under-load',
    }
    for (const [fault, finding] of Object.entries(expected)) {
      check(
        fault,
        await gate(notebook, '--allow', '*', '--duration', '20s', '--env', `FAULT=${fault}`),
        finding,
      )
    }
  },

  async healthy() {
    for (let run = 1; run <= 10; run++)
      check(`run ${run}`, await gate(notebook, '--allow', '*', '--duration', '20s'), 'pass')
  },

  async release() {
    const report = await gate(
      '--config',
      packageFile('fixtures/assistant/skillgate.config.ts'),
      '--profile',
      'release',
    )
    check('the reference library', report, 'pass')
    console.log(`all calls: ${totalsOf(report).slice(1).join(', ')}`)
    for (const exhibit of exhibitsOf(report)) {
      if (exhibit.kind === 'note') console.log(exhibit.text)
      if (exhibit.kind !== 'chart' || exhibit.unit !== 'MB') continue
      for (const { name, points } of exhibit.series)
        console.log(`${exhibit.title}, ${name}, MB: ${points.map(([, value]) => value).join(' ')}`)
    }
  },
}

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['front']) {
    const part = parts[name]
    if (!part) throw new Error(`There is no part "${name}". Choose from ${Object.keys(parts).join(', ')}.`)
    await part()
  }
} finally {
  await rm(folder, { recursive: true, force: true })
}
