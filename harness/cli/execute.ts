import { relative } from 'node:path'
import type { SettingsSource } from '../config/read.ts'
import { executeGate, type GateResult } from '../engine/run.ts'
import { exitCodes } from '../engine/verdict.ts'
import { renderTerminal } from '../reporters/terminal/index.ts'
import { terminalHooks } from './hooks.ts'

/** Prints a finished run and returns its exit code. */
export async function present({ report, out }: GateResult): Promise<number> {
  process.stdout.write(renderTerminal(report, relative('.', out) || '.'))
  return exitCodes[report.verdict]
}

export async function executeRun(source: SettingsSource): Promise<number> {
  return present(await executeGate(source, terminalHooks()))
}
