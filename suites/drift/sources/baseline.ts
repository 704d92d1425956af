import { join } from 'node:path'
import { z } from 'zod'
import type { Source } from '../../../harness/core/settings/drift.ts'
import type { Settings } from '../../../harness/core/settings/index.ts'
import { writeText } from '../../../harness/system/files.ts'
import { formatVersion, readStored } from '../../../harness/system/stored.ts'
import { lockAnew, lockFileOf } from '../own/lock-file.ts'
import { sortedJson } from '../sorted-json.ts'
import type { SourceResult } from './read.ts'

const item = z.strictObject({
  sends: z.unknown().optional(),
  receives: z.unknown().optional(),
  deprecated: z.literal(true).optional(),
})

const api = z.strictObject({
  formatVersion: z.literal(formatVersion),
  version: z.string().optional(),
  items: z.record(z.string(), item),
  definitions: z.record(z.string(), z.unknown()),
})

const page = z.strictObject({
  formatVersion: z.literal(formatVersion),
  sections: z.array(z.strictObject({ heading: z.string(), passages: z.array(z.string()) })),
})

export type SourceBaseline = z.output<typeof api> | z.output<typeof page>

/** Each source has a file of its own, so that locking without it, as offline, cannot lose what was recorded. */
export function baselineFileOf(settings: Settings, { name }: Source): string {
  return join(`${lockFileOf(settings).replace(/\.json$/i, '')}.d`, `${name}.json`)
}

export function readBaseline(settings: Settings, source: Source): Promise<SourceBaseline | undefined> {
  return readStored(baselineFileOf(settings, source), 'page' in source ? page : api, lockAnew)
}

/** One line for each passage, operation and definition, so that a diff shows which of them changed. */
export function writeBaseline(
  settings: Settings,
  source: Source,
  read: Exclude<SourceResult, { kind: 'failed' }>,
): Promise<void> {
  const file = baselineFileOf(settings, source)
  if (read.kind === 'page') return writeText(file, `${sortedJson({ formatVersion, ...read.page }, 2)}\n`)
  const lines = (entries: Record<string, unknown>): string =>
    Object.keys(entries)
      .sort()
      .map((name) => `\n    ${JSON.stringify(name)}: ${sortedJson(entries[name])}`)
      .join(',')
  const { version, items, definitions } = read.api
  const members = [
    `"formatVersion": ${formatVersion}`,
    ...(version ? [`"version": ${JSON.stringify(version)}`] : []),
    `"items": {${lines(items)}\n  }`,
    `"definitions": {${lines(definitions)}\n  }`,
  ]
  return writeText(file, `{\n  ${members.join(',\n  ')}\n}\n`)
}
