import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { readConfig, type SettingsSource } from '../config/read.ts'
import { GateError } from '../core/errors.ts'
import { isObject, type JsonObject } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import { checked } from '../system/checked.ts'
import { readData } from '../system/files.ts'
import { outOf, reportFile } from './outputs.ts'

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

/** The report that the last run with this config wrote, and the config as it is now. */
export async function lastReport(
  source: SettingsSource,
): Promise<{ report: Report; out: string; config: JsonObject }> {
  const { root, merged } = await readConfig(source)
  const out = outOf(root, merged)
  const file = join(out, reportFile)
  if (!existsSync(file))
    throw new GateError(`There is no report at ${file}. Run the gate first, or name its folder with --out.`)
  return { report: await readReport(file), out, config: merged }
}
