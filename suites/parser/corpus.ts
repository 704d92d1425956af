import { basename, resolve } from 'node:path'
import { z } from 'zod'
import { GateError } from '../../harness/core/errors.ts'
import { isObject, parseJson } from '../../harness/core/json.ts'
import { choice } from '../../harness/core/settings/values.ts'
import { readData } from '../../harness/system/files.ts'
import { readLines } from '../../harness/system/lines.ts'

const record = z.strictObject({
  text: z.string(),
  expect: z
    .union(
      [choice(['refuse']), z.looseObject({}), z.array(z.looseObject({}))],
      'expected "refuse" or the right result',
    )
    .optional(),
  skill: z.string().optional(),
})

/** One of the user's samples. `source` says where it stands. */
export type Entry = z.output<typeof record> & { source: string }

/** An item is a text, a record with `text`, or a well-formed sample that is written as an object. */
function entryOf(item: unknown, source: string, written = JSON.stringify(item)): Entry {
  if (typeof item === 'string') return { text: item, source }
  if (!isObject(item) || !('text' in item || 'expect' in item)) return { text: written, source }
  const parsed = record.safeParse(item)
  if (parsed.success) return { ...parsed.data, source }
  throw new GateError(
    `${source} is not a sample such as { "text": "…", "expect": "refuse" }.\n${z.prettifyError(parsed.error)}`,
  )
}

async function readEntries(file: string): Promise<Entry[]> {
  const name = basename(file)
  if (/\.(json|ya?ml)$/i.test(name)) {
    const items = await readData(file)
    if (!Array.isArray(items)) throw new GateError(`${file} must hold a list of samples.`)
    return items.map((item, index) => entryOf(item, `${name}, item ${index + 1}`))
  }
  const isJsonLines = /\.(jsonl|ndjson)$/i.test(name)
  return (await readLines(file)).map(({ text, line }) => {
    const source = `${name}, line ${line}`
    if (!isJsonLines) return { text, source }
    const item = parseJson(text)
    if (item !== undefined) return entryOf(item, source, text)
    throw new GateError(
      `${source} is not JSON. Write a malformed sample as a JSON string, or put it in a .txt file.`,
    )
  })
}

export async function readCorpus(files: string[], root: string): Promise<Entry[]> {
  const entries: Entry[][] = []
  for (const file of files) {
    const read = await readEntries(resolve(root, file))
    if (read.length === 0) throw new GateError(`${file} holds no samples.`)
    entries.push(read)
  }
  return entries.flat()
}
