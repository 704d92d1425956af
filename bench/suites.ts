import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Config, Report } from '../harness/index.ts'
import { bin, folder, seconds, target, timed, type Row } from './support/harness.ts'
import { interfacesFor } from './support/interfaces.ts'
import { startMockModel } from './support/mock-model.ts'
import { catalogue } from './targets/catalogue.ts'

const [small, large] = [30, 300]
const mostGrowth = 11

interface Work {
  suite: string
  variant?: string
  config?: Config
}

function worksWith(modelUrl: string): Work[] {
  const searches = catalogue(small).filter(({ name }) => name.startsWith('search_'))
  const prompts = searches.map(({ name }) => ({ prompt: `${name} {"query":"red"}`, skill: name }))
  return [
    { suite: 'contract' },
    { suite: 'arguments' },
    { suite: 'parser' },
    { suite: 'state' },
    { suite: 'consistency', variant: 'four bridges' },
    {
      suite: 'protocol',
      variant: 'MCP stdio',
      config: { target: { command: [process.execPath, target('mcp')] }, allow: [] },
    },
    { suite: 'errors' },
    {
      suite: 'selection',
      variant: `${prompts.length} prompts`,
      config: { judge: { model: 'mock', baseUrl: modelUrl, cache: false }, selection: { prompts } },
    },
    { suite: 'load', variant: 'for 3 s', config: { load: { duration: '3s' } } },
    { suite: 'drift', variant: 'unchanged' },
    { suite: 'drift', variant: 'each read narrowed', config: { env: { NARROWED: '1' } } },
    {
      suite: 'rollback',
      config: {
        rollback: {
          deploy: ['sh', '-c', 'echo next > "$0"', '{scratch}/release'],
          revert: ['rm', '{scratch}/release'],
        },
      },
    },
  ]
}

const lockFor = (skills: number): string => `${skills}.lock.json`

function configFor({ suite, config }: Work, skills: number): Config {
  return {
    target: target('whole'),
    suites: [suite],
    seed: 1,
    allow: ['add_note_*'],
    lock: lockFor(skills),
    offline: true,
    ...config,
    env: { SKILLS: String(skills), DATA: '{scratch}', ...config?.env },
  }
}

/** The cases that the last run checked. The time of a run that gave up would mean nothing. */
function takeCases(name: string): number {
  const file = join(folder, 'reports/report.json')
  const { suites, problems } = JSON.parse(readFileSync(file, 'utf8')) as Report
  rmSync(file)
  if (problems.length > 0) throw new Error(`${name}: ${problems.join('\n')}`)
  return suites.reduce((sum, { cases }) => sum + cases, 0)
}

async function measure(work: Work, skills: number): Promise<{ text: string; cliMs: number }> {
  const times = new Map<string, number>()
  let cases = 0
  for (const [name, run] of Object.entries(interfacesFor(configFor(work, skills)))) {
    times.set(name, await run())
    cases = takeCases(work.suite)
  }
  const listed = [...times].map(([name, ms]) => `${name} ${seconds(ms)}`).join(', ')
  return {
    text: `${skills} skills, ${cases.toLocaleString('en-US')} cases: ${listed}`,
    cliMs: times.get('CLI')!,
  }
}

/** Each suite alone, once through each interface, on a small library and on one ten times as large. */
export async function* suiteRows(): AsyncGenerator<Row> {
  for (const skills of [small, large]) {
    const flags = ['--offline', '--env', `SKILLS=${skills}`, '--lock', lockFor(skills)]
    await timed(process.execPath, [bin, 'lock', target('whole'), ...flags])
  }
  for (const work of worksWith(await startMockModel())) {
    const [few, many] = [await measure(work, small), await measure(work, large)]
    const growth = many.cliMs / few.cliMs
    yield {
      work: [work.suite, work.variant].filter(Boolean).join(', '),
      skillgate: many.text,
      beside: few.text,
      ratio: growth.toFixed(2),
      target: `≤ ${mostGrowth}`,
      met: growth <= mostGrowth,
    }
  }
}
