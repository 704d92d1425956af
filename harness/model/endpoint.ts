import type OpenAI from 'openai'
import { estimateTokenCount } from 'tokenx'
import { GateError, messageOf } from '../core/errors.ts'
import type { TokenUsage } from '../core/model.ts'
import type { JudgeSettings } from '../core/settings/model.ts'
import { clip } from '../evidence/text.ts'
import { ChatClient, StatusError } from './client.ts'
import type { Completion } from './completion.ts'
import { fallbacks, type Fallback } from './fallbacks.ts'

export type ChatRequest = Omit<OpenAI.ChatCompletionCreateParamsNonStreaming, 'model'>
export type Complete = (request: ChatRequest) => Promise<Completion>

function unreachable(client: ChatClient, model: string, error: unknown): GateError {
  const said = messageOf(error)
  const key = process.env.OPENAI_API_KEY
  const reason = clip(key ? said.replaceAll(key, '[OPENAI_API_KEY]') : said, 300)
  const hint = /\btool/i.test(reason)
    ? ' For a model with no tool calling, set judge.toolCalls to "prompt".'
    : ''
  return new GateError(`The model ${model} at ${client.host} gave no answer: ${reason}${hint}`)
}

/** Sends chat requests within the token budget, and adds what they cost to `usage`. */
export function openEndpoint(judge: JudgeSettings, usage: TokenUsage, signal: AbortSignal): Complete {
  const needed = new Set<Fallback>()
  let client: ChatClient | undefined
  let committedTokens = 0

  async function send(full: ChatRequest): Promise<Completion> {
    client ??= new ChatClient(judge)
    const request = fallbacks
      .filter((fallback) => needed.has(fallback))
      .reduce((current, fallback) => fallback.simplify(current) ?? current, full)
    try {
      return await client.post({ ...request, model: judge.model }, signal)
    } catch (error) {
      const turnedDown = error instanceof StatusError && [400, 422, 500, 501].includes(error.status)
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
