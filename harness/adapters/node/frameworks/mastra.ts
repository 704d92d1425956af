import type { JsonObject } from '../../../core/json.ts'
import { Withheld } from '../answers.ts'
import { annotationsOf, type Framework, type ProjectImport } from './framework.ts'
import { needsAPerson, type RunContext } from './run-context.ts'

interface Tool {
  description?: string
  execute?: unknown
}

interface AgentsTool {
  parameters?: { jsonSchema: unknown }
  execute(args: unknown, options: object): Promise<unknown>
}

type ContextClass = new (entries: [string, unknown][]) => Pick<Map<string, unknown>, 'get' | 'has'>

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
  return new Withheld(
    'it uses the Mastra instance. Export that from the module, as `mastra` in `skillgateContext`',
  )
}

/** Version 0 calls it the runtime context. */
async function importContextClass(importPackage: ProjectImport): Promise<ContextClass> {
  const module = await importPackage<Record<string, ContextClass>>('@mastra/core/request-context').catch(() =>
    importPackage<Record<string, ContextClass>>('@mastra/core/runtime-context'),
  )
  return (module.RequestContext ?? module.RuntimeContext)!
}

function requestContextOf(Class: ContextClass, context: RunContext): object {
  const values = new Class(Object.entries(context.members))
  const read = values.get.bind(values)
  values.get = function get(key) {
    if (!values.has(key) && !key.startsWith('mastra__')) context.miss(key, get)
    return read(key)
  }
  return values
}

export const mastra: Framework = {
  name: 'Mastra',
  owns: (tool) => typeof tool.id === 'string' && Object.hasOwn(tool, 'mastra') && 'inputSchema' in tool,
  async open(importPackage) {
    const [{ makeCoreTool }, { noopLogger }, Context] = await Promise.all([
      importPackage<Utils>('@mastra/core/utils'),
      importPackage<{ noopLogger: object }>('@mastra/core/logger'),
      importContextClass(importPackage),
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
        async call(args, context) {
          const values = requestContextOf(Context, context)
          const run = { requestContext: values, runtimeContext: values, mastra: context.members.mastra }
          const bound = makeCoreTool(tool, {
            name,
            logger: noopLogger,
            threadId: 'skillgate',
            resourceId: 'skillgate',
            ...run,
          })
          let isSuspended = false
          const options = {
            toolCallId: 'call_1',
            messages: [],
            suspend: async () => void (isSuspended = true),
          }
          let result = await bound.execute(args, options).catch(rethrow)
          if (isSuspended && context.resume !== undefined) {
            isSuspended = false
            result = await bound.execute(args, { ...options, resumeData: context.resume }).catch(rethrow)
          }
          if (isSuspended) return needsAPerson
          if (String(Object(result).message).startsWith('Request context validation failed'))
            return new Withheld(
              'its requestContextSchema wants values. Export them from the module, in `skillgateContext`',
            )
          return result instanceof Error && result.cause ? rethrow(result) : result
        },
      }
    }
  },
}
