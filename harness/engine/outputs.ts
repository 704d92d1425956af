import { readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { GateError, messageOf } from '../core/errors.ts'
import type { JsonObject } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import { renderHtml } from '../reporters/html/index.ts'
import { renderJunit } from '../reporters/junit.ts'
import { renderMarkdown } from '../reporters/markdown.ts'
import { renderSarif } from '../reporters/sarif.ts'
import { packageFile, writeTextSync } from '../system/files.ts'
import { withFolderLock } from '../system/folder-lock.ts'
import { folderInRepository } from '../system/project-files.ts'
import { allCodes } from './codes.ts'
import { ownFiles, setAsideForeignFiles } from './foreign-files.ts'
import { traceFile, type Trace } from './trace.ts'

export const reportFile = 'report.json'

function sarifOf(report: Report, out: string): string {
  const { version } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }
  const folder = folderInRepository(resolve(out, report.invocation.root))
  return renderSarif(report, { folder, version, codes: allCodes })
}

const renderings: Record<string, (report: Report, out: string) => string> = {
  'junit.xml': renderJunit,
  'summary.md': renderMarkdown,
  'report.html': renderHtml,
  'report.sarif': sarifOf,
}

const asJson = (report: Report): string => `${JSON.stringify(report, null, 2)}\n`

/** What a run writes beside its reports. */
export interface Extras {
  trace?: Trace
  attachments?: ReadonlyMap<string, string>
}

/**
 * Replaces all that any other run has left in the folder, so that it holds the files of one run even when two share
 * it. `write` gets notes for the report.
 */
function replaceSet(out: string, { trace, attachments }: Extras, write: (notes: string[]) => void): void {
  const names = [reportFile, ...Object.keys(renderings), ...(attachments?.keys() ?? [])]
  try {
    withFolderLock(out, () => {
      const notes = setAsideForeignFiles(out, trace ? [...names, traceFile] : names)
      for (const name of ownFiles(out))
        if (!trace || name !== traceFile) rmSync(join(out, name), { force: true })
      write(notes)
    })
  } catch (error) {
    throw error instanceof GateError
      ? error
      : new GateError(`Reports cannot be written to ${out}: ${messageOf(error)}`)
  }
}

/** Replaces an earlier run's reports, so that a run that is killed cannot leave a "pass" behind. */
export function writeUnfinished(out: string, report: Report, trace?: Trace): string[] {
  const problems = ['The run was interrupted, or has not finished.']
  const notes: string[] = []
  replaceSet(out, { trace }, (given) => {
    notes.push(...given)
    writeTextSync(join(out, reportFile), asJson({ ...report, problems, notes }))
    trace?.open()
  })
  return notes
}

/** The verdict is written last, so that it never stands without the rest. */
export function writeReports(out: string, report: Report, extras: Extras = {}): void {
  replaceSet(out, extras, (notes) => {
    report.notes.push(...notes)
    extras.trace?.close()
    for (const [name, text] of extras.attachments ?? []) writeTextSync(join(out, name), text)
    for (const [name, render] of Object.entries(renderings))
      writeTextSync(join(out, name), render(report, out))
    writeTextSync(join(out, reportFile), asJson(report))
  })
}

export function outOf(root: string, { out }: JsonObject): string {
  return resolve(root, typeof out === 'string' && out !== '' ? out : 'reports')
}
