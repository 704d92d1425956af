import type { z } from 'zod'
import type { Call } from './call.ts'
import type { Skill } from './skill.ts'

export interface Question {
  system: string
  user: string
  /** Questions that differ only in this number are asked and cached apart. */
  sample?: number
  /** The endpoint's own default when left out. */
  temperature?: number
  /** Stands for `user` and `failed` in the cache, when those hold values that change from run to run. */
  identity?: unknown
}

/** A question put to the model as an agent that has skills to call. */
export interface Task extends Question {
  skills: readonly Skill[]
  /** A call that it is told it has already made, and the answer to it. */
  failed?: { call: Call; answer: string }
  /** It may no longer call a skill, and has to write to the user. */
  mustReply?: boolean
}

/** What an agent did next. Arguments that are no JSON are kept as their text. */
export type Move = ({ kind: 'call' } & Call) | { kind: 'reply'; text: string } | { kind: 'unreadable' }

export interface TokenUsage {
  requests: number
  /** Answers that the cache gave. */
  cached: number
  inputTokens: number
  outputTokens: number
}

/**
 * The configured language model. Questions may be asked all at once: they are queued, cached and masked here.
 * They reject with a `GateError` when the endpoint cannot be reached or the token budget is spent.
 */
export interface Model {
  readonly name: string
  /** An answer of the given shape, or `undefined` when the model gives none in several tries. */
  answer<Answer>(question: Question, shape: z.ZodType<Answer>): Promise<Answer | undefined>
  act(task: Task): Promise<Move>
  /** What was spent since this was last asked. */
  takeUsage(): TokenUsage
  /** Writes any new answers to the cache file. */
  save(): Promise<void>
  /** Cuts off the request under way and fails those in the queue, so that nothing more is spent. */
  stop(): void
}
