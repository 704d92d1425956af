import { isObject, type JsonObject } from '../../../core/json.ts'
import { Refusal } from '../answers.ts'
import { annotationsOf, saysError, type Framework } from './framework.ts'

interface Tool {
  metadata: JsonObject & { name: string }
  call(args: unknown): unknown
}

/** Arguments that break a tool's zod schema are only logged, and reach the handler as they are. */
export const llamaindex: Framework = {
  name: 'LlamaIndex',
  owns: ({ metadata, call }) =>
    typeof call === 'function' && isObject(metadata) && typeof metadata.name === 'string',
  open: async () => async (tool: Tool) => {
    const { name, description, parameters } = tool.metadata
    return {
      declaration: { name, description, parameters, annotations: annotationsOf(tool) },
      hasHandler: true,
      async call(args) {
        const output = await tool.call(args)
        return saysError(output) ? new Refusal(output) : output
      },
    }
  },
}
