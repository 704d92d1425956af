import { messageOf } from '../../../core/errors.ts'
import { isObject, type JsonObject } from '../../../core/json.ts'
import { Refusal } from '../answers.ts'
import { saysError, type Framework } from './framework.ts'

type Tool = JsonObject & {
  name: string
  parse(args: unknown): unknown
  run(input: unknown, context: object): unknown
}

/** A `ToolError` is how a handler refuses, in a text or in blocks. */
function refuseToolError(error: unknown): Refusal {
  if (error instanceof Error && error.name === 'ToolError') return new Refusal(error.message)
  throw error
}

/** What `betaZodTool` and `betaTool` make, called as the SDK's tool runner calls it. */
export const anthropic: Framework = {
  name: 'Anthropic SDK',
  owns: ({ name, input_schema, parse, run }) =>
    typeof name === 'string' &&
    isObject(input_schema) &&
    typeof parse === 'function' &&
    typeof run === 'function',
  open: async () => async (tool: Tool) => ({
    declaration: tool,
    hasHandler: true,
    async call(args) {
      let input: unknown
      try {
        input = tool.parse(args)
      } catch (error) {
        return new Refusal(`Error: ${messageOf(error)}`)
      }
      try {
        const toolUse = { type: 'tool_use', id: 'call_1', name: tool.name, input: args }
        const output = await tool.run(input, { toolUse, toolUseBlock: toolUse })
        return saysError(output) ? new Refusal(output) : output
      } catch (error) {
        return refuseToolError(error)
      }
    },
  }),
}
