import { refusesHistory, refusesSchema } from '../lexicon/runtimes.ts'
import type { ChatRequest } from './endpoint.ts'

export interface Fallback {
  /** What an endpoint says when it needs this. */
  complaint: RegExp
  /** The plainer request, or `undefined` when this one does not use the feature. */
  simplify(request: ChatRequest): ChatRequest | undefined
}

type Message = ChatRequest['messages'][number]

/**
 * A reasoning model wants its own signed thoughts back with each call that it made: Gemini's `thought_signature`,
 * DeepSeek's `reasoning_content`. A call that we invent has none, so it is told in words.
 */
function narrated({ messages, ...rest }: ChatRequest): ChatRequest | undefined {
  const [made, answered] = messages.slice(-2)
  const call = made?.role === 'assistant' ? made.tool_calls?.[0] : undefined
  if (call?.type !== 'function' || answered?.role !== 'tool') return undefined
  const told: Message[] = [
    { role: 'assistant', content: `I called ${call.function.name} with ${call.function.arguments}.` },
    { role: 'user', content: `The tool answered: ${JSON.stringify(answered.content)}\nGo on.` },
  ]
  return { ...rest, messages: [...messages.slice(0, -2), ...told] }
}

/** Features that "compatible" endpoints turn down, in the order in which we give them up. */
export const fallbacks: Fallback[] = [
  {
    complaint: /temperature/i,
    simplify: ({ temperature, ...rest }) => (temperature === undefined ? undefined : rest),
  },
  {
    complaint: /max_completion_tokens/i,
    simplify: ({ max_completion_tokens: most, ...rest }) =>
      most ? { ...rest, max_tokens: most } : undefined,
  },
  {
    // OpenAI's newer models take tools on this API only when they do not reason.
    complaint: /reasoning.?effort/i,
    simplify: (request) =>
      request.tools && !request.reasoning_effort ? { ...request, reasoning_effort: 'none' } : undefined,
  },
  {
    // Some of Qwen's models think only in a stream.
    complaint: /enable_thinking/,
    simplify: (request) =>
      'enable_thinking' in request ? undefined : ({ ...request, enable_thinking: false } as ChatRequest),
  },
  {
    complaint: /tool.?choice/i,
    simplify: ({ tool_choice: choice, tools, ...rest }) =>
      choice === 'none' ? (narrated(rest) ?? rest) : choice && { ...rest, tools },
  },
  {
    complaint: refusesSchema,
    simplify: (request) =>
      request.response_format?.type === 'json_schema'
        ? { ...request, response_format: { type: 'json_object' } }
        : undefined,
  },
  { complaint: refusesHistory, simplify: narrated },
  {
    // Not every endpoint says what it objects to, and this is the likeliest thing.
    complaint: /^4|response.?format|json|structured/i,
    simplify: ({ response_format: format, ...rest }) => (format ? rest : undefined),
  },
]
