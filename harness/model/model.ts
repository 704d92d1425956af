import { resolve } from 'node:path'
import pLimit from 'p-limit'
import { z } from 'zod'
import { mapStrings } from '../core/json.ts'
import type { Model, Move, Question, TokenUsage } from '../core/model.ts'
import type { JudgeSettings } from '../core/settings/model.ts'
import type { Secrets } from '../core/suite.ts'
import { actByPrompt, actNatively, declarationOf } from './agent.ts'
import { keyOf, openCache } from './cache.ts'
import { openEndpoint, type Complete } from './endpoint.ts'
import { completeAs } from './structured.ts'

const unused: TokenUsage = { requests: 0, cached: 0, inputTokens: 0, outputTokens: 0 }

const aMove: z.ZodType<Move> = z.union([
  z.object({ kind: z.literal('call'), skill: z.string(), args: z.unknown() }),
  z.object({ kind: z.literal('reply'), text: z.string() }),
  z.object({ kind: z.literal('unreadable') }),
])

export async function createModel(judge: JudgeSettings, root: string, secrets: Secrets): Promise<Model> {
  const cache = await openCache(judge.cache ? resolve(root, judge.cache) : undefined)
  const usage = { ...unused }
  const stopper = new AbortController()
  const endpoint = openEndpoint(judge, usage, stopper.signal)
  const limit = pLimit(judge.concurrency)
  const underWay = new Map<string, Promise<unknown>>()
  let failure: unknown

  const mask = <Value>(value: Value): Value => mapStrings(value, (text) => secrets.mask(text))

  /** After one request has failed for good, those in the queue fail at once and cost nothing. */
  const complete: Complete = (request) =>
    limit(async () => {
      if (failure) throw failure
      return endpoint(mask(request)).catch((error: unknown) => Promise.reject((failure ??= error)))
    })

  /** Only answers of the right shape are kept, so a bad one is asked for again in the next run. */
  async function remembered<Answer>(
    { system, user, sample = 0, temperature, identity }: Question,
    rest: unknown,
    shape: z.ZodType<Answer>,
    ask: () => Promise<unknown>,
  ): Promise<Answer | undefined> {
    const key = keyOf(mask([judge.model, system, identity ?? user, sample, temperature, rest]))
    const known = shape.safeParse(cache.get(key))
    if (known.success) {
      usage.cached += 1
      return known.data
    }
    const askAndKeep = async (): Promise<Answer | undefined> => {
      const answer = shape.safeParse(mask(await ask())).data
      if (answer !== undefined) cache.set(key, answer)
      return answer
    }
    if (!underWay.has(key)) underWay.set(key, askAndKeep())
    return underWay.get(key) as Promise<Answer | undefined>
  }

  return {
    name: judge.model,
    answer(question, shape) {
      const { system, user, temperature } = question
      const messages = [
        { role: 'system', content: system } as const,
        { role: 'user', content: user } as const,
      ]
      return remembered(question, 'answer', shape, () =>
        completeAs(complete, { messages, temperature }, shape),
      )
    },
    async act(task) {
      const act = judge.toolCalls === 'native' ? actNatively : actByPrompt
      const failed = task.identity === undefined ? task.failed : undefined
      const rest = [judge.toolCalls, task.skills.map(declarationOf), failed, task.mustReply]
      return (await remembered(task, rest, aMove, () => act(complete, task)))!
    },
    takeUsage() {
      const taken = { ...usage }
      Object.assign(usage, unused)
      return taken
    },
    save: () => cache.save(),
    stop: () => stopper.abort(),
  }
}
