import { isHeaderName } from '../../../harness/core/mcp.ts'
import type { JsonObject, Path } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { forEachSubschema, pointerTo } from '../../../harness/schema/reading/walk.ts'
import type { Context } from '../codes.ts'
import type { McpServer } from './server.ts'

const keyword = 'x-mcp-header'

function violationOf(schema: JsonObject, location: Path, taken: Set<string>): string | undefined {
  const { [keyword]: name, type } = schema
  if (location.length === 0 || location.some((step, at) => at % 2 === 0 && step !== 'properties'))
    return 'is not on a field that "properties" alone leads to'
  if (!isHeaderName(name)) return 'is no valid name of a header'
  if (type !== 'string' && type !== 'integer' && type !== 'boolean')
    return 'is on a field that is no string, integer or boolean'
  if (taken.has(name.toLowerCase())) return 'is used twice'
  taken.add(name.toLowerCase())
  return undefined
}

/** Over HTTP, a client of the stateless revision must drop a tool with such a mark. On stdio it may. */
export function checkHeaderParameters(
  context: Context,
  { endpoint, platform }: McpServer,
  skills: readonly Skill[],
): void {
  for (const { name, inputSchema } of skills) {
    const taken = new Set<string>()
    forEachSubschema(inputSchema, (schema, location) => {
      if (!(keyword in schema)) return
      context.count(1, name)
      const violation = violationOf(schema, location, taken)
      if (!violation) return
      context.report({
        code: 'mcp-header-parameter-invalid',
        skill: name,
        place: [platform, pointerTo(location)].join(' ').trim(),
        severity: endpoint.transport === 'http' ? 'error' : 'warning',
        message: `The ${keyword} ${preview(schema[keyword], 60)} at ${pointerTo(location) || 'the root'} ${violation}.`,
      })
    })
  }
}
