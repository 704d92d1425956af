import { closeSync, existsSync, mkdirSync, openSync, writeSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { readConfig, type SettingsSource } from '../config/read.ts'
import { GateError } from '../core/errors.ts'
import { isObject, mapStrings, type JsonObject } from '../core/json.ts'
import type { Report, TracedCall } from '../core/report.ts'
import { clip } from '../evidence/text.ts'
import { renderHtml } from '../reporters/html/index.ts'
import { renderJunit } from '../reporters/junit.ts'
import { renderMarkdown } from '../reporters/markdown.ts'
import { readData, writeText } from '../system/files.ts'

export const reportFile = 'report.json'
const traceFile = 'trace.jsonl'
const tracedLength = 2000

const renderings = { 'junit.xml': renderJunit, 'summary.md': renderMarkdown, 'report.html': renderHtml }

function writeJson(out: string, report: Report): Promise<void> {
  return writeText(join(out, reportFile), `${JSON.stringify(report, null, 2)}\n`)
}

/** Replaces an earlier run's reports, so that a run that is killed cannot leave a "pass" behind. */
export async function writeUnfinished(out: string, report: Report): Promise<void> {
  await Promise.all(
    [reportFile, traceFile, ...Object.keys(renderings)].map((name) =>
      rm(join(out, name), { force: true }).catch(() => {}),
    ),
  )
  await writeJson(out, report)
}

/** The verdict is written last, so that it never stands without the rest. */
export async function writeReports(out: string, report: Report): Promise<void> {
  await Promise.all(
    Object.entries(renderings).map(([name, render]) => writeText(join(out, name), render(report))),
  )
  await writeJson(out, report)
}

export async function readReport(file: string): Promise<Report> {
  const report = await readData(file)
  if (!isObject(report) || !Array.isArray(report.findings) || !Array.isArray(report.suites))
    throw new GateError(`${file} is not a skillgate report.`)
  if (report.formatVersion !== 1)
    throw new GateError(`${file} has format version ${report.formatVersion}. Upgrade skillgate to read it.`)
  return report as unknown as Report
}

export function outOf(root: string, { out }: JsonObject): string {
  return resolve(root, typeof out === 'string' ? out : 'reports')
}

/** The report that the last run with this config wrote. */
export async function lastReport(source: SettingsSource): Promise<{ report: Report; out: string }> {
  const { root, merged } = await readConfig(source)
  const out = outOf(root, merged)
  const file = join(out, reportFile)
  if (!existsSync(file))
    throw new GateError(`There is no report at ${file}. Run the gate first, or name its folder with --out.`)
  return { report: await readReport(file), out }
}

export interface Trace {
  write(call: TracedCall): void
  close(): void
}

/** Lines are gathered before they are written, as there may be a hundred thousand a second. */
export function openTrace(out: string, mask: (text: string) => string): Trace {
  mkdirSync(out, { recursive: true })
  const file = openSync(join(out, traceFile), 'w')
  let lines = ''
  let failure: unknown
  const flush = (): void => {
    try {
      writeSync(file, lines)
    } catch (error) {
      failure ??= error
    }
    lines = ''
  }
  return {
    write(call) {
      const { text, durationMs, ...rest } = mapStrings(call, mask)
      lines += `${JSON.stringify({ ...rest, text: clip(text, tracedLength), durationMs: Number(durationMs.toFixed(3)) })}\n`
      if (lines.length > 65_536) flush()
    },
    close() {
      flush()
      closeSync(file)
      if (failure) throw new GateError(`The trace cannot be written: ${failure}`)
    },
  }
}
