import ms, { type StringValue } from 'ms'
import { z } from 'zod'
import { GateError } from '../core/errors.ts'
import type { Report } from '../core/report.ts'
import { hasExpired, libraryOf, readAccepted, staleEntries, type Acceptance } from '../engine/accepted.ts'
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
  const entries = new Map(before.filter((entry) => !stale.has(entry)).map((entry) => [entry.id, entry]))
  // An entry is left as it is, an expired one too, unless its id is named.
  const added = chooseFindings(report, options.ids).filter(
    ({ id }) => options.ids.length > 0 || !entries.has(id),
  )
  for (const { id, suite, code, skill } of added) {
    const old = entries.get(id)
    const reason = options.reason?.trim() || (old?.reason ?? defaultReason)
    const stillDue = old && !hasExpired(old) ? old.expires : undefined
    entries.set(id, {
      id,
      library: libraryOf(report),
      suite,
      code,
      skill,
      reason,
      expires: expires ?? stillDue,
    })
  }

  const order = ({ suite, skill, code, id }: Acceptance): string => [suite, skill, code, id].join(' ')
  const accepted = [...entries.values()].sort((a, b) => (order(a) < order(b) ? -1 : 1))
  await writeText(
    file,
    `${JSON.stringify({ $schema: schemaReference('accepted'), formatVersion, accepted }, null, 2)}\n`,
  )
  return { added: added.length, removed: stale.size }
}
