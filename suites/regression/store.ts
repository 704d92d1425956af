import { existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { GateError } from '../../harness/core/errors.ts'
import { isObject } from '../../harness/core/json.ts'
import { checked } from '../../harness/system/checked.ts'
import { readData, writeText } from '../../harness/system/files.ts'
import { digest, type Snapshot } from './format.ts'

const formatVersion = 1
const uncoveredFile = '.uncovered.json'
const lineWidth = 160

const path = z.array(z.union([z.string(), z.int()]))
const step = z.strictObject({
  skill: z.string(),
  args: z.unknown().optional(),
  references: z
    .array(
      z.strictObject({
        at: path,
        step: z.int().nonnegative(),
        path,
        span: z.strictObject({ after: z.string(), nth: z.int().max(100_000), until: z.string() }).optional(),
        part: z.string().optional(),
      }),
    )
    .optional(),
  files: z
    .array(
      z.strictObject({
        path: z.string().regex(/^\{scratch\}(?!.*\/\.\.(?:\/|$))\//s, 'expected a path inside {scratch}'),
        text: z.string().optional(),
        base64: z.string().optional(),
        replaces: z.literal(true).optional(),
      }),
    )
    .optional(),
  result: z
    .looseObject({ outcome: z.enum(['ok', 'refused', 'failed', 'threw', 'unanswered', 'varies']) })
    .optional(),
})
const snapshotSchema = z.strictObject({
  skill: z.string(),
  schema: z.string(),
  sequences: z.array(
    z.strictObject({
      case: z.string().optional(),
      steps: z.array(step),
      reads: z.array(step).optional(),
      unsteadyFiles: z.array(z.string()).optional(),
    }),
  ),
})
const uncoveredSchema = z.strictObject({ uncovered: z.array(z.string()) })

/** A folder of snapshots. */
export interface Stored {
  snapshots: Snapshot[]
  /** By skill. */
  files: Map<string, string>
  /** Digests of the code that no sequence ran when they were recorded. */
  uncovered: string[]
}

async function readVersioned<Content>(file: string, schema: z.ZodType): Promise<Content> {
  const data = await readData(file)
  const { formatVersion: version, ...content } = isObject(data) ? data : {}
  if (version === undefined)
    throw new GateError(
      `${file} is no snapshot, as it has no formatVersion. Give snapshots a folder of their own.`,
    )
  if (version !== formatVersion)
    throw new GateError(
      `${file} has formatVersion ${JSON.stringify(version)}, and this skillgate reads ${formatVersion}. Upgrade it.`,
    )
  checked(schema, content, () => file)
  // As it was written, since checking reorders keys.
  return content as Content
}

export async function readSnapshots(folder: string): Promise<Stored> {
  const stored: Stored = { snapshots: [], files: new Map(), uncovered: [] }
  if (!existsSync(folder)) return stored
  if (!statSync(folder).isDirectory())
    throw new GateError(`${folder} is a file, and snapshots need a folder.`)
  for (const name of readdirSync(folder).sort()) {
    const file = join(folder, name)
    if (name === uncoveredFile)
      stored.uncovered = (await readVersioned<Pick<Stored, 'uncovered'>>(file, uncoveredSchema)).uncovered
    if (!/^[^.].*\.json$/i.test(name)) continue
    const snapshot = await readVersioned<Snapshot>(file, snapshotSchema)
    const twin = stored.files.get(snapshot.skill)
    if (twin) throw new GateError(`${twin} and ${file} are both snapshots of ${snapshot.skill}. Delete one.`)
    stored.files.set(snapshot.skill, file)
    stored.snapshots.push(snapshot)
  }
  return stored
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`
  if (!isObject(value)) return JSON.stringify(value) ?? 'null'
  const members = entriesOf(value).map(([key, item]) => `${JSON.stringify(key)}: ${inline(item)}`)
  return members.length > 0 ? `{ ${members.join(', ')} }` : '{}'
}

const entriesOf = (object: object): [string, unknown][] =>
  Object.entries(object).filter(([, item]) => item !== undefined)

/** JSON in which whatever fits on a line stands on one, as does what never changes in a diff: setup and references. */
export function printJson(value: unknown, indent = '', taken = 0): string {
  const line = inline(value)
  const isSetup = isObject(value) && 'skill' in value && 'args' in value && !value.result
  if (typeof value !== 'object' || !value || isSetup || indent.length + taken + line.length <= lineWidth)
    return line
  const inner = `${indent}  `
  const members = Array.isArray(value)
    ? value.map((item) => printJson(item, inner))
    : entriesOf(value).map(
        ([key, item]) =>
          `${JSON.stringify(key)}: ${key === 'references' ? inline(item) : printJson(item, inner, key.length + 4)}`,
      )
  return `${line[0]}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${line.at(-1)}`
}

/** A name that every file system takes, and keeps apart from the others whatever their letter case. */
function fileFor(folder: string, skill: string, taken: Iterable<string>): string {
  const stem =
    skill
      .replace(/[(}]?\)$/, '')
      .replace(/^\.|[^\p{L}\p{N}_.-]+/gu, '_')
      .slice(0, 60) || '_'
  const plain = join(folder, `${stem}.json`)
  const isTaken = [...taken].some((file) => file.toLowerCase() === plain.toLowerCase())
  return isTaken || /^(?:con|prn|aux|nul)$/i.test(stem)
    ? join(folder, `${stem}.${digest(skill)}.json`)
    : plain
}

export interface Written {
  skill: string
  change: 'added' | 'updated' | 'removed' | 'unchanged'
}

/** Touches only the files whose content differs. */
export async function writeSnapshots(
  folder: string,
  before: Stored,
  { snapshots, uncovered }: Omit<Stored, 'files'>,
): Promise<Written[]> {
  const files = new Map(before.files)
  const write = (file: string, content: object): Promise<void> =>
    writeText(file, `${printJson({ formatVersion, ...content })}\n`)
  const written: Written[] = []
  for (const snapshot of snapshots) {
    const { skill } = snapshot
    const old = before.snapshots.find((other) => other.skill === skill)
    const change = !old ? 'added' : inline(old) === inline(snapshot) ? 'unchanged' : 'updated'
    if (!old) files.set(skill, fileFor(folder, skill, files.values()))
    if (change !== 'unchanged') await write(files.get(skill)!, snapshot)
    written.push({ skill, change })
  }
  for (const [skill, file] of before.files) {
    if (snapshots.some((snapshot) => snapshot.skill === skill)) continue
    rmSync(file)
    written.push({ skill, change: 'removed' })
  }
  if (uncovered.some((line) => !before.uncovered.includes(line)))
    await write(join(folder, uncoveredFile), { uncovered })
  return written
}
