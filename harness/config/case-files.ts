import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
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
async function filesOf(root: string, entry: string): Promise<string[]> {
  const path = resolve(root, entry)
  const exact = statSync(path, { throwIfNoEntry: false })
  if (exact?.isFile()) return [path]
  const { glob } = await import('tinyglobby')
  const [cwd, pattern] = exact ? [path, '**/*.{json,yaml,yml}'] : [root, entry]
  const files = await glob(pattern, {
    cwd,
    absolute: true,
    caseSensitiveMatch: false,
    ignore: '**/node_modules',
  })
  if (files.length === 0) throw new GateError(`"${entry}" in "cases" matches no file.`)
  return files.sort()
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
  const named = await Promise.all(
    entries.map((entry) => (typeof entry === 'string' ? filesOf(root, entry) : entry)),
  )
  const sources = new Set([...(existsSync(saved) ? [saved] : []), ...named.flat()])
  const lists = await Promise.all(
    [...sources].map((source) => (typeof source === 'string' ? readCaseFile(source) : [source])),
  )
  return lists.flat()
}
