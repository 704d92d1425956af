import type { Outcome } from './call.ts'

export interface AnsweredCall<Args = unknown, Result = unknown> {
  skill: string
  args: Args
  /** The answer as data: on MCP the structured content, else the text parsed as JSON, else the text. */
  result: Result
  /** What a model would read. */
  text: string
  outcome: Outcome['kind']
}

/** `false`, a text that says what is wrong, or an exception means that it does not hold. */
export type Judgement = boolean | string | undefined | void

/** A rule of the user's own, which is checked on every call that any suite makes. */
export interface Invariant<Args = unknown, Result = unknown> {
  name: string
  /** Globs of the skills that it is about. By default, all. */
  skill?: string | string[]
  /** By default it sees calls that succeeded with valid arguments. With `any`, every call that was answered. */
  on?: 'success' | 'any'
  check(call: AnsweredCall<Args, Result>): Judgement | Promise<Judgement>
}

/**
 * Declares an invariant, with the types of its arguments and result.
 *
 * @example
 * defineInvariant<{ items: { price: number }[] }, { total: number }>({
 *   name: 'the total is the sum of the prices',
 *   skill: 'quote',
 *   check: ({ args, result }) => result.total === args.items.reduce((sum, { price }) => sum + price, 0),
 * })
 */
export function defineInvariant<Args = unknown, Result = unknown>(
  invariant: Invariant<Args, Result>,
): Invariant {
  return invariant
}
