import OpenAI, { APIError } from 'openai'
import { estimateTokenCount } from 'tokenx'
import { GateError, messageOf } from '../core/errors.ts'
import type { Usage } from '../core/model.ts'
import type { JudgeSettings } from '../core/settings/model.ts'
import { clip } from '../evidence/text.ts'
import { within } from '../system/wait.ts'
import { type Completion, readCompletion } from './completion.ts'
import { fallbacks, type Fallback } from './fallbacks.ts'

export type ChatRequest = Omit<OpenAI.ChatCompletionCreateParamsNonStreaming, 'model'>
export type Complete = (request: ChatRequest) => Promise<Completion>

/** The longest that the client waits between tries when the endpoint names no time. */
const maxBackoffMs = 8000

function createClient(judge: JudgeSettings): OpenAI {
  const baseURL = judge.baseUrl ?? (process.env.OPENAI_BASE_URL || undefined)
  if (baseURL && !URL.canParse(baseURL))
    throw new GateError('OPENAI_BASE_URL is no URL. Write it as in http://127.0.0.1:8080/v1.')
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

/** The client's own timeout covers neither a body that stalls nor a `Retry-After` of hours. */
async function post(
  client: OpenAI,
  body: OpenAI.ChatCompletionCreateParamsNonStreaming,
  signal: AbortSignal,
): Promise<Completion> {
  const patienceMs = client.timeout + client.maxRetries * (maxBackoffMs + client.timeout)
  // The client never takes its listener off a signal, so each request gets one of its own.
  const own = new AbortController()
  const request = client.chat.completions.create(body, { signal: AbortSignal.any([signal, own.signal]) })
  const settled = await within(patienceMs, request.withResponse())
  if (!settled) {
    own.abort()
    throw new Error(`it was still stalling or throttling after ${patienceMs / 1000} s.`)
  }
  const completion = readCompletion(settled.data)
  if (completion) return completion
  throw new Error('what came back is not a chat completion. Does the base URL lack its /v1?')
}

/** Sends chat requests within the token budget, and adds what they cost to `usage`. */
export function openEndpoint(judge: JudgeSettings, usage: Usage, signal: AbortSignal): Complete {
  const needed = new Set<Fallback>()
  let client: OpenAI | undefined
  let committedTokens = 0

  async function send(full: ChatRequest): Promise<Completion> {
    client ??= createClient(judge)
    const request = fallbacks
      .filter((fallback) => needed.has(fallback))
      .reduce((current, fallback) => fallback.simplify(current) ?? current, full)
    try {
      return await post(client, { ...request, model: judge.model }, signal)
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
    const { text, call, isCutOff, inputTokens = estimate } = completion
    const outputTokens = completion.outputTokens ?? estimateTokenCount(JSON.stringify([text, call]))
    committedTokens += inputTokens + outputTokens - reserved
    usage.requests += 1
    usage.inputTokens += inputTokens
    usage.outputTokens += outputTokens
    // Taken as an answer, it would count against the library and stay in the cache.
    if (isCutOff && !text.trim() && !call)
      throw new GateError(
        `${judge.model} spent ${judge.maxOutputTokens} tokens before it began to answer. Raise judge.maxOutputTokens.`,
      )
    return completion
  }
}
