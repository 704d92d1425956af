import { execFileSync } from 'node:child_process'
import { packageFile } from '../harness/system/files.ts'
import { gate, medians, rateRow, target, type Row } from './support/harness.ts'

/** In a new process, as skillgate is, so that neither has been warmed up by an earlier round. */
function bareRate(loop: 'module' | 'parser'): number {
  const args = [packageFile('bench/bare-loops.ts'), loop]
  return Number(execFileSync(packageFile('node_modules/.bin/jiti'), args, { encoding: 'utf8' }))
}

/** The suite's cases over its whole time. */
async function gateRate(file: string, suite: string, runs: number): Promise<number> {
  const { report } = await gate([file, '--suite', suite, '--runs', String(runs)])
  const { cases, durationMs } = report.suites.find(({ name }) => name === suite)!
  return (1000 * cases) / durationMs
}

export async function moduleRows(): Promise<Row[]> {
  const { ours, bare } = await medians(5, {
    ours: () => gateRate(target('module'), 'arguments', 2000),
    bare: () => bareRate('module'),
  })
  return [rateRow('arguments on a module', ours, 'fast-check and ajv loop', bare, 0.5)]
}

export async function parserRows(): Promise<Row[]> {
  const { ours, bare } = await medians(5, {
    ours: () => gateRate(packageFile('fixtures/parser/healthy.ts#strict'), 'parser', 20_000),
    bare: () => bareRate('parser'),
  })
  return [rateRow('parser on one function', ours, 'fast-check and ajv loop', bare, 0.5)]
}
