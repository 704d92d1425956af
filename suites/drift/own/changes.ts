import type { FindingDraft } from '../../../harness/core/finding.ts'
import type { Code } from '../codes.ts'
import { sortedJson } from '../sorted-json.ts'
import { annotationChanges } from './annotations.ts'
import type { LockedSkill } from './lock-file.ts'
import { noteChanges } from './notes.ts'
import { inputChanges, outputChanges } from './schemas.ts'

/** How a skill differs from its locked self, by meaning. */
export function changesBetween(before: LockedSkill, after: LockedSkill): FindingDraft<Code>[] {
  const differs = (key: keyof LockedSkill): boolean => sortedJson(before[key]) !== sortedJson(after[key])
  return [
    ...(differs('inputSchema') ? inputChanges(before.inputSchema, after.inputSchema) : []),
    ...(differs('outputSchema') ? outputChanges(before.outputSchema, after.outputSchema) : []),
    ...annotationChanges(before.annotations, after.annotations),
    ...noteChanges(before, after),
  ].map((finding) => ({ ...finding, skill: before.name }))
}
