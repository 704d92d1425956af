import { mcpRevisions } from './settings/adapter.ts'

export const lastStatefulRevision = '2025-11-25'
export const statelessRevision = '2026-07-28'

/** The revisions that `initialize` may agree on. The official clients take one draft too. */
export const statefulRevisions: string[] = [
  '2024-10-07',
  ...mcpRevisions.filter((revision) => revision < statelessRevision),
]

/** What an `x-mcp-header` may be. */
export function isHeaderName(name: unknown): name is string {
  return typeof name === 'string' && /^[\w!#$%&'*+.^`|~-]+$/.test(name)
}
