import { z } from 'zod'
import { parseJson } from '../core/json.ts'

/** What a model answered to one request. */
export interface Completion {
  text: string
  /** Its first tool call. Arguments that are no JSON are kept as their text. */
  call?: { name: string; args: unknown }
  /** It ran into the limit on its length. */
  isCutOff: boolean
  inputTokens?: number
  outputTokens?: number
}

/** Some endpoints send a list of parts, with the reasoning as a part that has no `text`. */
const content = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().default('') }))
    .transform((parts) => parts.map(({ text }) => text).join('')),
])
const toolCall = z.object({ function: z.object({ name: z.string(), arguments: z.unknown().optional() }) })
const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: content.nullish(),
    refusal: z.string().nullish(),
    tool_calls: z.array(toolCall).nullish(),
  }),
})
const tokens = z.int().nonnegative().nullish()
const body = z.object({
  choices: z.tuple([choice], z.unknown()),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullish(),
})

/** The body of a chat completion, as OpenAI and compatible endpoints write it, or `undefined` if it is none. */
export function readCompletion(data: unknown): Completion | undefined {
  const parsed = body.safeParse(data)
  if (!parsed.success) return undefined
  const { choices, usage } = parsed.data
  const [{ message, finish_reason: ending }] = choices
  const called = message.tool_calls?.[0]?.function
  return {
    text: withoutReasoning(message.content || message.refusal || ''),
    call: called && { name: called.name, args: argumentsIn(called.arguments || {}) },
    isCutOff: ending === 'length',
    inputTokens: usage?.prompt_tokens ?? undefined,
    outputTokens: usage?.completion_tokens ?? undefined,
  }
}

/** Some servers leave a model's reasoning in its text, where it may be cut off or lack its opening tag. */
function withoutReasoning(text: string): string {
  return text.replace(/^.*<\/think>\s*|^\s*<think>.*/s, '')
}

function argumentsIn(written: unknown): unknown {
  return typeof written === 'string' ? (parseJson(written) ?? written) : written
}
