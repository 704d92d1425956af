import { existsSync } from 'node:fs'
import { caseFileSchema } from '../config/case-files.ts'
import type { Finding } from '../core/finding.ts'
import { forEachLeaf, isObject, withValueAt, type JsonObject } from '../core/json.ts'
import { holdsMask } from '../engine/secrets.ts'
import { checked } from '../system/checked.ts'
import { readData, writeText } from '../system/files.ts'
import { schemaReference } from './schemas.ts'

/** In these suites a finding's input is the arguments of one call. */
const suitesOfCalls = new Set(['arguments', 'errors', 'consistency'])

export function canBeCase({ suite, code, skill, input, reproduction }: Finding): boolean {
  const isOneCall =
    suitesOfCalls.has(suite) && skill !== undefined && input !== undefined && !reproduction?.together
  return isOneCall && code !== 'case-failed' && !holdsMask(JSON.stringify(input))
}

function caseOf({ id, code, skill, input, reproduction }: Finding): JsonObject {
  const references = new Map<unknown, string>()
  const refer = (args: unknown): unknown => {
    let referring = args
    forEachLeaf(args, (leaf, path) => {
      if (references.has(leaf)) referring = withValueAt(referring, path, references.get(leaf))
    })
    return referring
  }
  const before = (reproduction?.before ?? []).map((earlier, at) => {
    const step = { skill: earlier.skill, args: refer(earlier.args), as: `step${at + 1}` }
    for (const { value, path } of earlier.yields ?? [])
      if (path) references.set(value, `{{${[step.as, ...path].join('.')}}}`)
    return step
  })
  const last = { skill, args: refer(input) }
  const name = `${code} ${id}`
  return before.length > 0 ? { name, steps: [...before, last] } : { name, ...last }
}

/** Adds the findings' inputs to a case file, and returns how many were not there yet. */
export async function saveCases(file: string, findings: readonly Finding[]): Promise<number> {
  const written = existsSync(file) ? await readData(file) : []
  checked(caseFileSchema, written, file)
  const cases = (isObject(written) ? written.cases : written) as JsonObject[]
  const added = findings.map(caseOf).filter(({ name }) => !cases.some((known) => known.name === name))
  if (added.length > 0)
    await writeText(
      file,
      `${JSON.stringify({ $schema: schemaReference('cases'), cases: [...cases, ...added] }, null, 2)}\n`,
    )
  return added.length
}
