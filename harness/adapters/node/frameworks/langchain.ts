import type { JsonObject } from '../../../core/json.ts'
import { Refusal } from '../answers.ts'
import { annotationsOf, type Framework } from './framework.ts'

interface Tool {
  name: string
  invoke(toolCall: object): Promise<{ content?: unknown; status?: string } | undefined>
}

interface FunctionCalling {
  convertToOpenAITool(tool: Tool): JsonObject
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
        try {
          const message = await tool.invoke({ type: 'tool_call', id: 'call_1', name: tool.name, args })
          const content = message?.content ?? message
          return message?.status === 'error' ? new Refusal(content) : content
        } catch (error) {
          // LangGraph's tool node passes every exception's message on to the model.
          return new Refusal(error)
        }
      },
    })
  },
}
