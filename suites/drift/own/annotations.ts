import type { FindingDraft } from '../../../harness/core/finding.ts'
import type { JsonObject } from '../../../harness/core/json.ts'
import type { Code } from '../codes.ts'

/** What MCP takes a hint to be when it is left out. */
const defaultHints = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
}

export function annotationChanges(before: JsonObject, after: JsonObject): FindingDraft<Code>[] {
  const changed = Object.entries(defaultHints)
    .map(([hint, usual]) => ({ hint, from: before[hint] ?? usual, to: after[hint] ?? usual }))
    .filter(({ from, to }) => from !== to)
  if (changed.length === 0) return []
  const list = changed.map(({ hint, from, to }) => `${hint} went from ${from} to ${to}`).join(', ')
  return before.readOnlyHint === true && after.readOnlyHint !== true
    ? [{ code: 'no-longer-read-only', message: `The skill was read-only and may now write: ${list}.` }]
    : [{ code: 'annotations-changed', message: `${list}.` }]
}
