import { isObject, type JsonObject } from '../../../core/json.ts'
import { declaredSchemaOf } from '../../declarations.ts'
import { withJsonSchema } from '../standard-schema.ts'
import type { Framework } from './framework.ts'

/** A provider declares and runs its own tools, such as `{ type: 'web_search_20250305' }`. */
export function isProviders(tool: unknown): boolean {
  if (!isObject(tool) || typeof tool.type !== 'string') return false
  return tool.type.startsWith('provider') || (!tool.description && !tool.function && !declaredSchemaOf(tool))
}

/** What is listed among tools, in no form that we can call. It is declared, so that the report shows it as not called. */
export const unknown: Framework = {
  name: 'tool objects',
  owns: () => true,
  open: async () => async (tool: JsonObject, name) => ({
    declaration: withJsonSchema({
      name,
      description: Object(tool.function ?? tool).description,
      inputSchema: declaredSchemaOf(tool),
    }),
    hasHandler: false,
    call: async () => undefined,
  }),
}
