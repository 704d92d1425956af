import { mkdirSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { GateError, messageOf } from '../core/errors.ts'
import type { JsonObject } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import { renderHtml } from '../reporters/html/index.ts'
import { renderJunit } from '../reporters/junit.ts'
import { renderMarkdown } from '../reporters/markdown.ts'
import { writeText, writeTextSync } from '../system/files.ts'
import { setAsideForeignFiles } from './foreign-files.ts'
import { traceFile } from './trace.ts'

export const reportFile = 'report.json'

const renderings = { 'junit.xml': renderJunit, 'summary.md': renderMarkdown, 'report.html': renderHtml }

const asJson = (report: Report): string => `${JSON.stringify(report, null, 2)}\n`

/** Makes the folder ready, and gives what the user should know of that. */
function prepare(out: string, stale: string[]): string[] {
  try {
    mkdirSync(out, { recursive: true })
    const notes = setAsideForeignFiles(out)
    for (const name of stale) rmSync(join(out, name), { force: true })
    return notes
  } catch (error) {
    throw new GateError(`Reports cannot be written to ${out}: ${messageOf(error)}`)
  }
}

/**
 * Replaces an earlier run's reports, so that a run that is killed cannot leave a "pass" behind, and gives notes for
 * the report. It does not wait, so that it also works while the process exits.
 */
export function writeUnfinished(out: string, report: Report): string[] {
  const notes = prepare(out, [reportFile, traceFile, ...Object.keys(renderings)])
  const problems = ['The run was interrupted, or has not finished.']
  writeTextSync(join(out, reportFile), asJson({ ...report, problems, notes }))
  return notes
}

/** The verdict is written last, so that it never stands without the rest. */
export async function writeReports(out: string, report: Report): Promise<void> {
  report.notes.push(...prepare(out, []))
  await Promise.all(
    Object.entries(renderings).map(([name, render]) => writeText(join(out, name), render(report))),
  )
  await writeText(join(out, reportFile), asJson(report))
}

export function outOf(root: string, { out }: JsonObject): string {
  return resolve(root, typeof out === 'string' && out !== '' ? out : 'reports')
}
