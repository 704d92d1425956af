import type { FindingDraft } from '../../../harness/core/finding.ts'
import type { JsonObject } from '../../../harness/core/json.ts'
import { effectiveHints, type Annotations } from '../../../harness/core/skill.ts'
import type { Code } from '../codes.ts'

export function annotationChanges(before: JsonObject, after: JsonObject): FindingDraft<Code>[] {
  const now = effectiveHints(after)
  const changed = Object.entries(effectiveHints(before))
    .map(([hint, from]) => ({ hint, from, to: now[hint as keyof Annotations] }))
    .filter(({ from, to }) => from !== to)
  if (changed.length === 0) return []
  const list = changed.map(({ hint, from, to }) => `${hint} went from ${from} to ${to}`).join(', ')
  return before.readOnlyHint === true && after.readOnlyHint !== true
    ? [{ code: 'no-longer-read-only', message: `The skill was read-only and may now write: ${list}.` }]
    : [{ code: 'annotations-changed', message: `${list}.` }]
}
