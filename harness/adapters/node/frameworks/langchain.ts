import type { JsonObject } from '../../../core/json.ts'
import { Refusal } from '../answers.ts'
import { annotationsOf, saysError, type Framework } from './framework.ts'
import { openGraph, type NodeConfig } from './langgraph.ts'
import type { RunContext } from './run-context.ts'

interface Message {
  content?: unknown
  status?: string
  lg_name?: string
  update?: { messages?: Message[] }
}

interface Tool {
  name: string
  invoke(toolCall: object, runtime: object): Promise<Message | undefined>
  _call?(input: unknown, manager: unknown, config?: NodeConfig): unknown
}

interface FunctionCalling {
  convertToOpenAITool(tool: Tool): JsonObject
}

interface Messages {
  AIMessage: new (fields: object) => object
  HumanMessage: new (text: string) => object
}

/** LangChain copies a config on its way to the handler, so a call's context rides along under this key. */
const contextKey = '__skillgate'

function refuseInvalid(error: unknown): Message {
  if (error instanceof Error && error.constructor.name === 'ToolInputParsingException')
    return { status: 'error', content: error.message }
  throw error
}

/* oxlint-disable no-underscore-dangle */
function watchConfigurable(tool: Tool): void {
  const handler = tool._call?.bind(tool)
  if (!handler) return
  tool._call = (input, manager, config) => {
    const context = config?.configurable?.[contextKey] as RunContext | undefined
    return handler(
      input,
      manager,
      context ? { ...config, configurable: context.watch(config!.configurable) } : config,
    )
  }
}

/** A tool that updates the graph's state tells the model through a message in that update. */
function read(output: Message | undefined): unknown {
  const message =
    output?.lg_name === 'Command' ? ([output.update?.messages].flat().at(-1) ?? { content: '' }) : output
  const content = message?.content ?? message
  return message?.status === 'error' || saysError(content) ? new Refusal(content) : content
}

export const langchain: Framework = {
  name: 'LangChain',
  owns: ({ lc_namespace, name, schema, invoke }) =>
    Array.isArray(lc_namespace) && typeof name === 'string' && schema != null && typeof invoke === 'function',
  async open(importPackage) {
    const { convertToOpenAITool } = await importPackage<FunctionCalling>(
      '@langchain/core/utils/function_calling',
    )
    const { AIMessage, HumanMessage } = await importPackage<Messages>('@langchain/core/messages')
    const inGraph = await openGraph(importPackage)
    return async (tool: Tool) => {
      watchConfigurable(tool)
      return {
        declaration: { ...convertToOpenAITool(tool), name: tool.name, annotations: annotationsOf(tool) },
        hasHandler: true,
        call(args, context) {
          const toolCall = { type: 'tool_call', id: 'call_1', name: tool.name, args }
          const asked = new AIMessage({ content: '', tool_calls: [{ ...toolCall, args: {} }] })
          const state = { messages: [new HumanMessage('Hello'), asked], ...context.members }
          return inGraph(context, state, async (config) => {
            const runtime = {
              ...config,
              config,
              configurable: { ...config.configurable, writer: config.writer, [contextKey]: context },
              state: context.watch(state),
              toolCallId: toolCall.id,
            }
            return read(await tool.invoke(toolCall, runtime).catch(refuseInvalid))
          })
        },
      }
    }
  },
}
