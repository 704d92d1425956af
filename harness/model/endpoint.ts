import OpenAI, { APIError } from 'openai'
import { estimateTokenCount } from 'tokenx'
import { GateError, messageOf } from '../core/errors.ts'
import type { Usage } from '../core/model.ts'
import type { JudgeSettings } from '../core/settings/model.ts'
import { clip } from '../evidence/text.ts'

export type ChatRequest = Omit<OpenAI.ChatCompletionCreateParamsNonStreaming, 'model'>
export type Complete = (request: ChatRequest) => Promise<OpenAI.ChatCompletionMessage>

interface Fallback {
  /** What an endpoint says when it needs this. */
  complaint: RegExp
  /** The plainer request, or `undefined` when this one does not use the feature. */
  simplify(request: ChatRequest): ChatRequest | undefined
}

/** Features that "compatible" endpoints turn down, in the order in which we give them up. */
const fallbacks: Fallback[] = [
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
    complaint: /response.?format|schema|structured|grammar/i,
    simplify: (request) =>
      request.response_format?.type === 'json_schema'
        ? { ...request, response_format: { type: 'json_object' } }
        : undefined,
  },
  {
    // Not every endpoint says what it objects to, and this is the likeliest thing.
    complaint: /^4|response.?format|json|structured/i,
    simplify: ({ response_format: format, ...rest }) => (format ? rest : undefined),
  },
]

function createClient(judge: JudgeSettings): OpenAI {
  const baseURL = judge.baseUrl ?? (process.env.OPENAI_BASE_URL || undefined)
  // The package insists on a key, which a local server does not want.
  const apiKey = process.env.OPENAI_API_KEY || (baseURL && 'none')
  if (!apiKey)
    throw new GateError(
      `To ask ${judge.model}, set OPENAI_API_KEY, or name another endpoint with --judge-url.`,
    )
  return new OpenAI({ baseURL, apiKey, timeout: judge.timeout, maxRetries: judge.retries })
}

function unreachable(client: OpenAI, model: string, error: unknown): GateError {
  const said = messageOf(error)
  const key = process.env.OPENAI_API_KEY
  const reason = clip(key ? said.replaceAll(key, '[OPENAI_API_KEY]') : said, 300)
  const hint = /\btool/i.test(reason)
    ? ' For a model with no tool calling, set judge.toolCalls to "prompt".'
    : ''
  return new GateError(
    `The model ${model} at ${new URL(client.baseURL).host} gave no answer: ${reason}${hint}`,
  )
}

/** Sends chat requests within the token budget, and adds what they cost to `usage`. */
export function openEndpoint(judge: JudgeSettings, usage: Usage, signal: AbortSignal): Complete {
  const needed = new Set<Fallback>()
  let client: OpenAI | undefined
  let committedTokens = 0

  async function send(full: ChatRequest): Promise<OpenAI.ChatCompletion> {
    client ??= createClient(judge)
    const request = fallbacks
      .filter((fallback) => needed.has(fallback))
      .reduce((current, fallback) => fallback.simplify(current) ?? current, full)
    try {
      // The client never takes its listener off a signal, so each request gets one of its own.
      const completion = await client.chat.completions.create(
        { ...request, model: judge.model },
        { signal: AbortSignal.any([signal]) },
      )
      if (completion.choices?.[0]?.message) return completion
      throw new Error('what came back is not a chat completion. Does the base URL lack its /v1?')
    } catch (error) {
      const turnedDown = error instanceof APIError && [400, 422, 500, 501].includes(error.status)
      const fallback = fallbacks.find(
        (each) => each.complaint.test(messageOf(error)) && each.simplify(request),
      )
      if (!turnedDown || !fallback) throw unreachable(client, judge.model, error)
      needed.add(fallback)
      return send(full)
    }
  }

  return async (request) => {
    // The most that a request can cost is set aside first, so that concurrent ones cannot overspend.
    const estimate = estimateTokenCount(JSON.stringify(request))
    const reserved = estimate + judge.maxOutputTokens
    if (committedTokens + reserved > judge.tokenBudget)
      throw new GateError(
        `The budget of ${judge.tokenBudget} tokens does not cover this run. Raise judge.tokenBudget; answers so far are cached.`,
      )
    committedTokens += reserved
    const completion = await send({ ...request, max_completion_tokens: judge.maxOutputTokens })
    const { message } = completion.choices[0]!
    const input = completion.usage?.prompt_tokens ?? estimate
    const output = completion.usage?.completion_tokens ?? estimateTokenCount(JSON.stringify(message))
    committedTokens += input + output - reserved
    usage.requests += 1
    usage.inputTokens += input
    usage.outputTokens += output
    return message
  }
}
