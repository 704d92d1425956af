import { promiseHooks } from 'node:v8'
import { invalidToolInput } from '../../../lexicon/runtimes.ts'
import { findRawError } from '../../../oracle/raw-errors.ts'
import { Refusal } from '../answers.ts'
import { annotationsOf, saysError, type Framework } from './framework.ts'

interface Tool {
  name: string
  description: string
  parameters: unknown
  strict: boolean
  invoke(context: unknown, input: string, details?: object): Promise<unknown>
}

interface Sdk {
  RunContext: new (context: unknown) => unknown
}

/** How a tool's `errorFunction` begins its text. Input that is no JSON shows that, and never reaches the handler. */
async function readErrorOpening(tool: Tool, context: unknown): Promise<string | undefined> {
  const text = await tool.invoke(context, '{').catch(() => undefined)
  return typeof text === 'string' ? text.split(invalidToolInput)[0] : undefined
}

/** Starts a call and notes the promises that it makes at once, the handler's among them. */
function watched<Result>(start: () => Result): { result: Result; promises: Promise<unknown>[] } {
  const promises: Promise<unknown>[] = []
  const stop = promiseHooks.onInit((promise) => promises.push(promise))
  try {
    return { result: start(), promises }
  } finally {
    stop()
  }
}

/** The SDK may hide an exception behind one fixed sentence, which would hide a crash from us too. */
async function rethrowCrash(promises: readonly Promise<unknown>[]): Promise<void> {
  const settledNow = await Promise.allSettled(promises.map((promise) => Promise.race([promise, undefined])))
  const cause: unknown = settledNow.find((state) => state.status === 'rejected')?.reason
  if (cause instanceof Error && findRawError(String(cause))) throw cause
}

export const openaiAgents: Framework = {
  name: 'OpenAI Agents SDK',
  owns: ({ type, invoke, needsApproval }) =>
    type === 'function' && typeof invoke === 'function' && typeof needsApproval === 'function',
  async open(importPackage) {
    const { RunContext } = await importPackage<Sdk>('@openai/agents').catch(() =>
      importPackage<Sdk>('@openai/agents-core'),
    )
    return async (tool: Tool) => {
      const { name, description, parameters, strict } = tool
      let errorOpening: Promise<string | undefined> | undefined
      return {
        declaration: {
          type: 'function',
          name,
          description,
          parameters,
          strict,
          annotations: annotationsOf(tool),
        },
        hasHandler: true,
        async call(args, { value }) {
          const context = new RunContext(value)
          const input = JSON.stringify(args) ?? ''
          const toolCall = { type: 'function_call', callId: 'call_1', name, arguments: input }
          const opening = await (errorOpening ??= readErrorOpening(tool, context))
          const { result, promises } = watched(() => tool.invoke(context, input, { toolCall }))
          const output = await result
          if (typeof output !== 'string') return output
          if (!(opening ? output.startsWith(opening) : invalidToolInput.test(output)))
            return saysError(output) ? new Refusal(output) : output
          if (!findRawError(output)) await rethrowCrash(promises)
          return new Refusal(output)
        },
      }
    }
  },
}
