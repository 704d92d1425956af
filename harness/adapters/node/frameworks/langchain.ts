import type { JsonObject } from '../../../core/json.ts'
import { Refusal } from '../answers.ts'
import { annotationsOf, saysError, type Framework } from './framework.ts'

interface Message {
  content?: unknown
  status?: string
}

interface Tool {
  name: string
  invoke(toolCall: object): Promise<Message | undefined>
}

interface FunctionCalling {
  convertToOpenAITool(tool: Tool): JsonObject
}

function refuseInvalid(error: unknown): Message {
  if (error instanceof Error && error.constructor.name === 'ToolInputParsingException')
    return { status: 'error', content: error.message }
  throw error
}

export const langchain: Framework = {
  name: 'LangChain',
  owns: ({ lc_namespace, name, schema, invoke }) =>
    Array.isArray(lc_namespace) && typeof name === 'string' && schema != null && typeof invoke === 'function',
  async open(importPackage) {
    const { convertToOpenAITool } = await importPackage<FunctionCalling>(
      '@langchain/core/utils/function_calling',
    )
    return async (tool: Tool) => ({
      declaration: { ...convertToOpenAITool(tool), name: tool.name, annotations: annotationsOf(tool) },
      hasHandler: true,
      async call(args) {
        const message = await tool
          .invoke({ type: 'tool_call', id: 'call_1', name: tool.name, args })
          .catch(refuseInvalid)
        const content = message?.content ?? message
        return message?.status === 'error' || saysError(content) ? new Refusal(content) : content
      },
    })
  },
}
