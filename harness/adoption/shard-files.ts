import { readdirSync, statSync } from 'node:fs'
import { basename, join, relative, resolve } from 'node:path'
import { readConfig, type SettingsSource } from '../config/read.ts'
import { GateError } from '../core/errors.ts'
import { defaultAcceptedFile } from '../core/settings/run.ts'
import { acceptanceNotes, readAccepted } from '../engine/accepted.ts'
import { mergeReports } from '../engine/merge.ts'
import { outOf, reportFile, writeReports } from '../engine/outputs.ts'
import { readReport } from '../engine/stored-report.ts'
import { replayCommand } from '../engine/replay-command.ts'
import { reportFalseStart, type GateResult } from '../engine/run.ts'

function reportFilesIn(path: string): string[] {
  const found = statSync(path, { throwIfNoEntry: false })
  // The shard that should be there is named as missing.
  if (!found) return []
  if (found.isFile()) return [path]
  return readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter((name) => basename(name) === reportFile)
    .sort()
    .map((name) => join(path, name))
}

/** Merges the shards' reports that lie in these files and folders, and writes the whole. */
export async function mergeShardFiles(paths: readonly string[], source: SettingsSource): Promise<GateResult> {
  const { root, merged: config } = await readConfig(source)
  const out = outOf(root, config)
  const files = new Set((paths.length > 0 ? paths : [out]).flatMap((path) => reportFilesIn(resolve(path))))
  const own = join(out, reportFile)
  try {
    const read = await Promise.all([...files].map(async (file) => ({ file, report: await readReport(file) })))
    const shards = read.filter(({ file, report }) => report.shard || file !== own).map(({ report }) => report)
    if (shards.length === 0)
      throw new GateError(`No shard's ${reportFile} was found in ${paths.join(', ') || out}.`)
    const report = mergeReports(shards)
    report.invocation = { ...report.invocation, root: relative(out, root) || '.' }
    for (const finding of report.findings) finding.replay = replayCommand(finding.id, out)
    const accepted = await readAccepted(resolve(root, String(config.accepted ?? defaultAcceptedFile)))
    if (report.problems.length === 0)
      report.notes = [...new Set([...report.notes, ...acceptanceNotes(report, accepted)])]
    writeReports(out, report)
    return { report, out }
  } catch (error) {
    if (!files.has(own) || paths.length === 0) await reportFalseStart(source, error)
    throw error
  }
}
