import { appendFile } from 'node:fs/promises'
import { relative, resolve } from 'node:path'
import type { SettingsSource } from '../config/read.ts'
import { messageOf } from '../core/errors.ts'
import { executeGate, type GateResult } from '../engine/run.ts'
import { exitCodes } from '../engine/verdict.ts'
import { renderAnnotations } from '../reporters/github.ts'
import { renderMarkdown } from '../reporters/markdown.ts'
import { renderTerminal } from '../reporters/terminal/index.ts'
import { folderInRepository } from '../system/project-files.ts'
import { terminalHooks } from './hooks.ts'

/** Prints a finished run, on GitHub's job page too, and returns its exit code. */
export async function present({ report, out }: GateResult, verbose = false): Promise<number> {
  process.stdout.write(renderTerminal(report, relative('.', out) || '.', verbose))
  const { GITHUB_ACTIONS, GITHUB_STEP_SUMMARY } = process.env
  if (GITHUB_ACTIONS === 'true')
    process.stdout.write(renderAnnotations(report, folderInRepository(resolve(out, report.invocation.root))))
  if (GITHUB_STEP_SUMMARY) {
    await appendFile(GITHUB_STEP_SUMMARY, renderMarkdown(report)).catch((error: unknown) =>
      process.stderr.write(`skillgate: The job's summary cannot be written: ${messageOf(error)}\n`),
    )
  }
  return exitCodes[report.verdict]
}

export async function executeRun(source: SettingsSource, verbose = false): Promise<number> {
  return present(await executeGate(source, terminalHooks()), verbose)
}
