import type { JsonObject } from '../../../core/json.ts'
import { Withheld } from '../answers.ts'
import { annotationsOf, type Framework } from './framework.ts'

interface Tool {
  description?: string
  execute?: unknown
}

interface AgentsTool {
  parameters?: { jsonSchema: unknown }
  execute(args: unknown, options: object): Promise<unknown>
}

interface Utils {
  makeCoreTool(tool: Tool, options: object): AgentsTool
}

/** Workflows and their steps have an `inputSchema` and an `execute` too, but no model calls them by those. */
export function isMastraFlow(value: JsonObject): boolean {
  return 'stepGraph' in value || ('resumeSchema' in value && !mastra.owns(value))
}

const usesTheInstance = /undefined \(reading 'get(?:Agent|Workflow|Storage|Vector|Memory|Logger)\w*'\)/

/** Version 0 returns the handler's exception and version 1 throws it, each inside an error of Mastra's. */
function rethrow(error: unknown): Withheld {
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error
  if (!usesTheInstance.test(String(cause))) throw cause
  return new Withheld('it uses the Mastra instance, which only an adapter can give it')
}

export const mastra: Framework = {
  name: 'Mastra',
  owns: (tool) => typeof tool.id === 'string' && Object.hasOwn(tool, 'mastra') && 'inputSchema' in tool,
  async open(importPackage) {
    const [{ makeCoreTool }, { noopLogger }] = await Promise.all([
      importPackage<Utils>('@mastra/core/utils'),
      importPackage<{ noopLogger: object }>('@mastra/core/logger'),
    ])
    return async (tool: Tool, name) => {
      const built = makeCoreTool(tool, { name, logger: noopLogger })
      return {
        declaration: {
          name,
          description: tool.description,
          inputSchema: await built.parameters?.jsonSchema,
          annotations: annotationsOf(tool),
        },
        hasHandler: tool.execute !== undefined,
        async call(args) {
          const result = await built.execute(args, { toolCallId: 'call_1', messages: [] }).catch(rethrow)
          return result instanceof Error && result.cause ? rethrow(result) : result
        },
      }
    }
  },
}
