import { isObject } from '../../../core/json.ts'
import { isStandardSchema } from '../standard-schema.ts'
import { Refusal } from '../answers.ts'
import { annotationsOf, type Framework } from './framework.ts'

interface SdkSchema {
  jsonSchema: unknown
  validate?(value: unknown): Verdict | PromiseLike<Verdict>
}
type Verdict = { success: true; value: unknown } | { success: false; error: Error }
type InputError = new (details: object) => Error

/** Version 4 has only `zodSchema`, and says "arguments" where later ones say "input". */
type Sdk = { TypeValidationError: { wrap(details: object): Error } } & (
  | { asSchema(schema: unknown): SdkSchema; InvalidToolInputError: InputError }
  | { asSchema?: undefined; zodSchema(schema: unknown): SdkSchema; InvalidToolArgumentsError: InputError }
)

interface Tool {
  description?: string
  inputSchema?: unknown
  parameters?: unknown
  inputExamples?: { input: unknown }[]
  execute?(input: unknown, options: object): unknown
}

const schemaMark = Symbol.for('vercel.ai.schema')

function readSchema(sdk: Sdk, schema: unknown): SdkSchema {
  if (sdk.asSchema) return sdk.asSchema(schema)
  return isStandardSchema(schema) ? sdk.zodSchema(schema) : (schema as SdkSchema)
}

function invalidInput(sdk: Sdk, toolName: string, value: unknown, error: Error): Error {
  const [cause, text] = [sdk.TypeValidationError.wrap({ value, cause: error }), JSON.stringify(value)]
  return sdk.asSchema
    ? new sdk.InvalidToolInputError({ toolName, toolInput: text, cause })
    : new sdk.InvalidToolArgumentsError({ toolName, toolArgs: text, cause })
}

/** A tool that streams gives the model its last value. */
async function execute(tool: Tool, input: unknown, context: unknown): Promise<unknown> {
  // Version 7 dropped the prefix.
  const options = { toolCallId: 'call_1', messages: [], context, experimental_context: context }
  const result = tool.execute?.(input, options)
  if (!(Symbol.asyncIterator in Object(result))) return result
  let last: unknown
  for await (const output of result as AsyncIterable<unknown>) last = output
  return last
}

export const vercel: Framework = {
  name: 'Vercel AI SDK',
  owns({ inputSchema, parameters, execute: handler, description, type }) {
    const schema = inputSchema ?? parameters
    const isSchema =
      isStandardSchema(schema) || typeof schema === 'function' || (isObject(schema) && schemaMark in schema)
    // A provider declares and runs its own tools.
    if (String(type).startsWith('provider')) return false
    return isSchema && (typeof handler === 'function' || typeof description === 'string')
  },
  async open(importPackage) {
    const sdk = await importPackage<Sdk>('ai')
    return async (tool: Tool, name) => {
      const schema = readSchema(sdk, tool.inputSchema ?? tool.parameters)
      return {
        declaration: {
          name,
          description: tool.description,
          inputSchema: await schema.jsonSchema,
          annotations: annotationsOf(tool),
          examples: tool.inputExamples?.map(({ input }) => input),
        },
        hasHandler: tool.execute !== undefined,
        async call(args, context) {
          const verdict = (await schema.validate?.(args)) ?? { success: true, value: args }
          return verdict.success
            ? execute(tool, verdict.value, context.value)
            : new Refusal(invalidInput(sdk, name, args, verdict.error).message)
        },
      }
    }
  },
}
