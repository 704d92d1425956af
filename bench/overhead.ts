import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Report } from '../harness/core/report.ts'
import { bin, folder, measuredRun, medians, seconds, target, timed, type Row } from './support/harness.ts'
import { interfacesFor, timedVitest } from './support/interfaces.ts'

const node = (...args: string[]): Promise<number> => timed(process.execPath, args)

function overheadRow(work: string, ms: number, other: string, baseMs: number): Row {
  return {
    work,
    skillgate: seconds(ms),
    beside: `${other}: ${seconds(baseMs)}`,
    ratio: `+${seconds(ms - baseMs)}`,
    target: '≤ +3 s',
    met: ms - baseMs <= 3000,
  }
}

export async function startRows(): Promise<Row[]> {
  const { version, bare } = await medians(21, {
    version: () => node(bin, '--version'),
    bare: () => node('-e', '0'),
  })
  const ratio = version / bare
  return [
    {
      work: '--version',
      skillgate: `${version.toFixed(0)} ms`,
      beside: `node -e 0: ${bare.toFixed(0)} ms`,
      ratio: ratio.toFixed(2),
      target: '≤ 2.5',
      met: ratio <= 2.5,
    },
  ]
}

/** A default run on 30 skills, through each interface. */
export async function defaultRunRows(): Promise<Row[]> {
  const shells = interfacesFor({ target: target('module'), seed: 1 })
  writeFileSync(
    join(folder, 'bare.test.js'),
    `import { test } from 'vitest'\nimport ${JSON.stringify(target('module'))}\ntest('loads', () => {})`,
  )
  const ms = await medians(5, {
    ...shells,
    library: () => node(target('module')),
    bareVitest: () => timedVitest('bare.test.js'),
  })
  return [
    overheadRow('default run, 30 skills, CLI', ms.CLI, "the library's start-up", ms.library),
    overheadRow('the same, API', ms.API, "the library's start-up", ms.library),
    overheadRow('the same, Vitest', ms.Vitest, 'a test that loads the library', ms.bareVitest),
  ]
}

/** Replaying the snapshots of 30 skills, through each interface. */
export async function replayRows(): Promise<Row[]> {
  const shells = interfacesFor({
    target: target('whole'),
    seed: 1,
    allow: ['*'],
    env: { DATA: '{scratch}' },
    suites: ['regression'],
    snapshots: 'recorded',
  })
  const recordingMs = await node(bin, 'snapshot', '--config', 'gate.json')
  const ms = await medians(5, shells)
  const { verdict, suites }: Report = JSON.parse(readFileSync(join(folder, 'reports/report.json'), 'utf8'))
  if (verdict !== 'pass') throw new Error('The replay did not pass.')
  return Object.entries(ms).map(([shell, replayMs]) => ({
    work: `replaying ${suites.find(({ name }) => name === 'regression')!.cases} calls of 30 skills, ${shell}`,
    skillgate: seconds(replayMs),
    beside: `recording them: ${seconds(recordingMs)}`,
    ratio: (replayMs / recordingMs).toFixed(2),
    target: '< 3 s',
    met: replayMs < 3000,
  }))
}

export async function scaleRows(): Promise<Row[]> {
  let megabytes = 0
  async function run(skills: number): Promise<number> {
    const ran = await measuredRun([target('module'), '--env', `SKILLS=${skills}`])
    if (ran.report.verdict !== 'pass') throw new Error(`The run on ${skills} skills did not pass.`)
    megabytes = Math.max(megabytes, ran.megabytes)
    return ran.ms
  }
  const { hundred, thousand } = await medians(3, { hundred: () => run(100), thousand: () => run(1000) })
  const ratio = thousand / hundred
  return [
    {
      work: 'default run, 1,000 skills',
      skillgate: `${seconds(thousand)}, ${megabytes} MB`,
      beside: `100 skills: ${seconds(hundred)}`,
      ratio: ratio.toFixed(2),
      target: '≤ 11, < 500 MB',
      met: ratio <= 11 && megabytes < 500,
    },
  ]
}
