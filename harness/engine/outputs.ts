import { mkdirSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { GateError, messageOf } from '../core/errors.ts'
import type { JsonObject } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import { renderHtml } from '../reporters/html/index.ts'
import { renderJunit } from '../reporters/junit.ts'
import { renderMarkdown } from '../reporters/markdown.ts'
import { writeText, writeTextSync } from '../system/files.ts'
import { traceFile } from './trace.ts'

export const reportFile = 'report.json'

const renderings = { 'junit.xml': renderJunit, 'summary.md': renderMarkdown, 'report.html': renderHtml }

const asJson = (report: Report): string => `${JSON.stringify(report, null, 2)}\n`

/**
 * Replaces an earlier run's reports, so that a run that is killed cannot leave a "pass" behind. It does not wait, so
 * that it also works while the process exits.
 */
export function writeUnfinished(out: string, report: Report): void {
  const unfinished = { ...report, problems: ['The run was interrupted, or has not finished.'] }
  try {
    mkdirSync(out, { recursive: true })
    for (const name of [reportFile, traceFile, ...Object.keys(renderings)])
      rmSync(join(out, name), { force: true })
  } catch (error) {
    throw new GateError(`Reports cannot be written to ${out}: ${messageOf(error)}`)
  }
  writeTextSync(join(out, reportFile), asJson(unfinished))
}

/** The verdict is written last, so that it never stands without the rest. */
export async function writeReports(out: string, report: Report): Promise<void> {
  await Promise.all(
    Object.entries(renderings).map(([name, render]) => writeText(join(out, name), render(report))),
  )
  await writeText(join(out, reportFile), asJson(report))
}

export function outOf(root: string, { out }: JsonObject): string {
  return resolve(root, typeof out === 'string' && out !== '' ? out : 'reports')
}
