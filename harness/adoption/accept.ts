import ms, { type StringValue } from 'ms'
import { z } from 'zod'
import { GateError } from '../core/errors.ts'
import type { Finding } from '../core/finding.ts'
import type { Report } from '../core/report.ts'
import {
  entriesFor,
  entryFinder,
  hasExpired,
  isGraverThan,
  libraryOf,
  readAccepted,
  signatureOf,
  staleEntries,
  type Acceptance,
} from '../engine/accepted.ts'
import { holdsMask } from '../engine/secrets.ts'
import { writeText } from '../system/files.ts'
import { formatVersion } from '../system/stored.ts'
import { chooseFindings } from './choose.ts'
import { schemaReference } from './schemas.ts'

export interface AcceptOptions {
  ids: readonly string[]
  reason?: string
  /** A date, or a time from now such as "30d". */
  expires?: string
}

const defaultReason = 'It was there when the gate was adopted.'
const maxReproductionLength = 50_000

/** One that is masked could not be run, and one that is huge does not belong in a file that is committed. */
function reproductionOf({ input, reproduction }: Finding): Acceptance['reproduction'] {
  const { before, together } = reproduction ?? {}
  const text = JSON.stringify({ input, before: before?.length ? before : undefined, together })
  return text.length > maxReproductionLength || holdsMask(text) ? undefined : JSON.parse(text)
}

function lastDayOf(expires: string): string {
  const isSpan = /^\d{1,4} ?(?:d|w|y|days?|weeks?|years?)$/i.test(expires)
  const day = isSpan ? new Date(Date.now() + ms(expires as StringValue)).toISOString().slice(0, 10) : expires
  if (!z.iso.date().safeParse(day).success)
    throw new GateError(
      `--expires takes a date such as 2030-01-31, or a time such as 30d, but got "${expires}".`,
    )
  if (hasExpired({ expires: day })) throw new GateError(`--expires ${expires} is in the past.`)
  return day
}

/** Adds a report's findings to the file, and takes out the entries that it shows to be stale. */
export async function acceptFindings(
  file: string,
  report: Report,
  options: AcceptOptions,
): Promise<{ added: number; removed: number }> {
  if (report.verdict === 'error' && report.findings.length === 0)
    throw new GateError(`The last run has no verdict to accept: ${report.problems[0]}`)
  const expires = options.expires === undefined ? undefined : lastDayOf(options.expires)
  const before = await readAccepted(file)
  const stale = new Set(staleEntries(report, before))
  const entryOf = entryFinder(entriesFor(report, before))
  const named = new Set(options.ids.length > 0 ? chooseFindings(report, options.ids) : [])
  const replaced = new Set<Acceptance>()
  const written: Acceptance[] = []
  let added = 0
  for (const finding of report.findings) {
    const { id, suite, code, skill, severity } = finding
    const old = entryOf(finding)
    const entry = {
      id,
      library: libraryOf(report),
      suite,
      code,
      skill,
      severity,
      signature: signatureOf(finding),
    }
    const isNew = !old || isGraverThan(finding, old)
    const reproduction = reproductionOf(finding) ?? old?.reproduction
    if (named.has(finding) || (isNew && named.size === 0)) {
      const reason = options.reason?.trim() || (old?.reason ?? defaultReason)
      const stillDue = old && !hasExpired(old) ? old.expires : undefined
      written.push({ ...entry, reason, expires: expires ?? stillDue, reproduction })
      added++
    } else if (old) {
      // Its terms stay, if expired too, unless its id is named. One from an earlier release is tied to its defect.
      const isExact = old.reproduction !== undefined || (old.id === id && entry.signature === undefined)
      written.push(isExact ? old : { ...old, id, severity, signature: entry.signature, reproduction })
    }
    if (old) replaced.add(old)
  }

  const order = ({ library, suite, skill, code, id }: Acceptance): string =>
    [suite, skill, code, id, library].join(' ')
  const kept = before.filter((entry) => !stale.has(entry) && !replaced.has(entry))
  const accepted = [...kept, ...written].sort((a, b) => (order(a) < order(b) ? -1 : 1))
  await writeText(
    file,
    `${JSON.stringify({ $schema: schemaReference('accepted'), formatVersion, accepted }, null, 2)}\n`,
  )
  return { added, removed: stale.size }
}
