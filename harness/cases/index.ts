import { isDeepStrictEqual } from 'node:util'
import type { Call, Outcome } from '../core/call.ts'
import { isObject, mapStrings } from '../core/json.ts'
import type { PlayedStep } from '../core/knowledge.ts'
import type { Case, Expectation, Step } from '../core/settings/cases.ts'
import { preview } from '../evidence/text.ts'
import { resolveStep } from '../sequence/index.ts'
import { sequenceOfCase, unresolvedIn } from './sequence.ts'

export { holdsReference, sequenceOfCase } from './sequence.ts'

/** Whether `actual` holds all of `expected`. Objects may have more properties; lists must be as long. */
function holds(actual: unknown, expected: unknown): boolean {
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, at) => holds(actual[at], item))
    )
  }
  if (!isObject(expected)) return isDeepStrictEqual(actual, expected)
  return isObject(actual) && Object.entries(expected).every(([key, item]) => holds(actual[key], item))
}

export function unmetExpectation(expect: Expectation, outcome: Outcome): string | undefined {
  const ended = outcome.kind === 'threw' ? 'refused' : outcome.kind
  if (ended !== expect.outcome)
    return `it was expected to end as ${expect.outcome}, but ended as ${outcome.kind}`
  const missing = expect.contains?.find(
    (text) => !outcome.text.includes(text) && !outcome.text.includes(JSON.stringify(text).slice(1, -1)),
  )
  if (missing !== undefined) return `the answer does not contain ${preview(missing)}`
  if (expect.matches && !new RegExp(expect.matches).test(outcome.text))
    return `the answer does not match /${expect.matches}/`
  if (expect.result !== undefined && !holds('value' in outcome ? outcome.value : undefined, expect.result)) {
    return `the result does not hold ${preview(expect.result, 200)}`
  }
  return undefined
}

/** For arguments that the player made, the written steps up to and with theirs. */
const origins = new WeakMap<object, readonly Step[]>()

/**
 * Plays one step each time that it is resumed. It ends at the first that is withheld or falls short. `recast` turns
 * a conversation's turn into the same turn of another user.
 */
export async function* playSteps(
  { steps }: Case,
  send: (call: Call) => Promise<Outcome>,
  recast = (args: unknown, _at: number): unknown => args,
): AsyncGenerator<PlayedStep, void> {
  const played: PlayedStep[] = []
  for (const [at, linked] of sequenceOfCase({ steps }).entries()) {
    const step = steps[at]!
    // A copy, since the object itself stands for this one call.
    const { call, unresolved } = resolveStep(
      { ...linked, args: mapStrings(recast(step.args, at), String) },
      played,
    )
    if (unresolved) {
      played.at(-1)!.unmet = `the next step needs ${unresolvedIn(linked, played)}, which no result holds`
      break
    }
    if (call.args instanceof Object) origins.set(call.args, steps.slice(0, at + 1))
    const outcome = await send(call)
    const unmet =
      step.expect && outcome.kind !== 'withheld' ? unmetExpectation(step.expect, outcome) : undefined
    played.push({ step, call, outcome, unmet })
    yield played.at(-1)!
    if (unmet || outcome.kind === 'withheld') break
  }
}

/** Runs a case's steps in order, and stops at the first that is withheld or falls short. */
export async function playCase(written: Case, send: (call: Call) => Promise<Outcome>): Promise<PlayedStep[]> {
  const played: PlayedStep[] = []
  for await (const step of playSteps(written, send)) played.push(step)
  return played
}

/**
 * Whether the call is one of the case's: its first step as written, or the very `args` object that playing it made.
 * A call that only looks like a later step is not, as the steps before it are what make that one safe.
 */
export function isStepOf({ steps }: Case, { skill, args }: Call): boolean {
  const isSame = (step: Step | undefined, call: Call): boolean =>
    step?.skill === call.skill && isDeepStrictEqual(step.args, call.args)
  // Text or a number in place of arguments has no identity to go by.
  if (!(args instanceof Object)) return steps.some((step) => isSame(step, { skill, args }))
  const origin = origins.get(args)
  const wasPlayed = origin?.at(-1)?.skill === skill && origin.every((step, at) => isSame(steps[at], step))
  return wasPlayed || isSame(steps[0], { skill, args })
}
