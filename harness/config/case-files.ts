import { readdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import picomatch from 'picomatch'
import { z } from 'zod'
import { GateError } from '../core/errors.ts'
import { isObject } from '../core/json.ts'
import { caseSchema, type Case } from '../core/settings/cases.ts'
import { readData } from '../system/files.ts'
import { checked } from '../system/checked.ts'

/** Where `skillgate save-cases` saves failing inputs. It is read without being named, and runs first. */
export const savedCasesFile = 'skillgate.cases.json'

const caseList = z.array(caseSchema)

/** A case file is a list, or an object that holds one so that it can name its `$schema`. */
export const caseFileSchema = z.union([
  caseList,
  z.strictObject({ $schema: z.string().optional(), cases: caseList }),
])

/** The files that a path, a folder or a glob names. */
function filesOf(root: string, entry: string): string[] {
  const exact = statSync(resolve(root, entry), { throwIfNoEntry: false })
  const { base, glob } = exact ? { base: entry, glob: '**/*.{json,yaml,yml}' } : picomatch.scan(entry)
  const folder = resolve(root, base)
  if (!glob || exact?.isFile()) return [folder]
  const names = statSync(folder, { throwIfNoEntry: false })
    ? readdirSync(folder, { recursive: true, encoding: 'utf8' })
    : []
  const matches = picomatch(glob, { nocase: true })
  const files = names.filter((name) => matches(name)).sort()
  if (files.length === 0) throw new GateError(`"${entry}" in "cases" matches no file.`)
  return files.map((name) => join(folder, name))
}

async function readCaseFile(file: string): Promise<Case[]> {
  const data = (await readData(file)) ?? []
  // YAML reads a dash with nothing after it as null.
  const cases = checked(
    caseFileSchema,
    Array.isArray(data) ? data.filter((entry) => entry !== null) : data,
    file,
  )
  return isObject(cases) ? cases.cases : cases
}

/** The saved cases, then the config's, with files read in place. */
export async function readCases(root: string, entries: readonly (string | Case)[]): Promise<Case[]> {
  const saved = resolve(root, savedCasesFile)
  const sources = new Set([
    ...(statSync(saved, { throwIfNoEntry: false }) ? [saved] : []),
    ...entries.flatMap((entry): (string | Case)[] =>
      typeof entry === 'string' ? filesOf(root, entry) : [entry],
    ),
  ])
  const lists = await Promise.all(
    [...sources].map((source) => (typeof source === 'string' ? readCaseFile(source) : [source])),
  )
  return lists.flat()
}
