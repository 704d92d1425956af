import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import { checked } from '../system/checked.ts'
import { readConfig, type SettingsSource } from '../config/read.ts'
import { GateError, messageOf } from '../core/errors.ts'
import { isObject, mapStrings, type JsonObject } from '../core/json.ts'
import type { Report, TracedCall } from '../core/report.ts'
import { clip } from '../evidence/text.ts'
import { renderHtml } from '../reporters/html/index.ts'
import { renderJunit } from '../reporters/junit.ts'
import { renderMarkdown } from '../reporters/markdown.ts'
import { readData, writeText, writeTextSync } from '../system/files.ts'

export const reportFile = 'report.json'
const traceFile = 'trace.jsonl'
const tracedLength = 2000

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

const texts = z.array(z.string())
const named = z.object({ name: z.string() })

/** The parts that `replay`, `accept` and `merge` rely on. */
const storedReport = z.object({
  problems: texts,
  notes: texts,
  seed: z.number(),
  shard: z.object({ index: z.int().positive(), count: z.int().positive().max(10_000) }).optional(),
  invocation: z.object({ root: z.string(), overrides: z.object({}) }),
  suites: z.array(
    named.extend({ skills: z.object({}), gaps: z.array(z.object({})), exhibits: z.array(z.object({})) }),
  ),
  skills: z.array(named),
  findings: z.array(
    z.object({
      id: z.string(),
      suite: z.string(),
      code: z.string(),
      severity: z.enum(['error', 'warning']),
      message: z.string(),
    }),
  ),
})

export async function readReport(file: string): Promise<Report> {
  const report = await readData(file)
  if (!isObject(report) || !Array.isArray(report.findings) || !Array.isArray(report.suites))
    throw new GateError(`${file} is not a skillgate report.`)
  if (report.formatVersion !== 1)
    throw new GateError(`${file} has format version ${report.formatVersion}. Upgrade skillgate to read it.`)
  checked(storedReport, report, file)
  return report as unknown as Report
}

export function outOf(root: string, { out }: JsonObject): string {
  return resolve(root, typeof out === 'string' && out !== '' ? out : 'reports')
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
  /** Returns what went wrong, if anything. */
  close(): string[]
}

/** Lines are gathered before they are written, as there may be a hundred thousand a second. */
export function openTrace(out: string, mask: (text: string) => string): Trace {
  const file = openSync(join(out, traceFile), 'w')
  let lines = ''
  let failure: unknown
  const flush = (): void => {
    try {
      writeFileSync(file, lines)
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
      return failure ? [`The trace cannot be written: ${messageOf(failure)}`] : []
    },
  }
}
