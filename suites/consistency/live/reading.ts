import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../../harness/core/call.ts'
import { isObject, parseJson, valueAt, withValueAt, type JsonObject } from '../../../harness/core/json.ts'
import { isRefusal, readResult } from '../../../harness/oracle/refusals.ts'
import { escapeRegExp } from '../../../harness/evidence/text.ts'
import { unfenced } from '../../../harness/platforms/conversation.ts'
import { objectOf } from '../../../harness/schema/reading/keywords.ts'

const envelopeKeys = ['result', 'data', 'output', 'value', 'response', 'reply', 'content', 'text', 'message']

const verdictKeys = ['ok', 'status', 'success']

/** How many of the result's properties the candidate has too. Any envelope has a verdict, so that only breaks a tie. */
function likeness(candidate: unknown, result: unknown): number {
  const shared = Object.keys(objectOf(result)).filter((key) => key in objectOf(candidate))
  return shared.reduce((sum, key) => sum + (verdictKeys.includes(key) ? 0.1 : 1), 0)
}

/** The key under which `value` holds something that is more like `other` than it is itself. */
function keyOfLike(value: unknown, other: unknown): string | undefined {
  return envelopeKeys.find((key) => likeness(valueAt(value, [key]), other) > likeness(value, other))
}

/** The key under which `value` wraps its result, if it is an envelope that `other` lacks. */
function envelopeKey(value: unknown, other: unknown): string | undefined {
  const isUnlike = likeness(value, other) < 1 && !keyOfLike(other, value)
  return isUnlike ? envelopeKeys.find((key) => key in objectOf(value)) : keyOfLike(value, other)
}

/** Text as the data that it spells, whole or amid words. */
function parsed(text: string, expected: unknown): unknown {
  const whole = parseJson(text)
  if (typeof expected === 'string')
    return typeof whole === 'string' && text.trim() !== expected.trim() ? whole : text
  if (whole !== undefined || typeof expected !== 'object') return whole === undefined ? text : whole
  const [open, close] = Array.isArray(expected) ? '[]' : '{}'
  return parseJson(text.slice(text.indexOf(open!), text.lastIndexOf(close!) + 1)) ?? text
}

/** An app may put words or marks around a result that is text. */
function surrounds(text: string, expected: string): boolean {
  const core = expected.trim()
  if (core === '' || !text.includes(core)) return text.trim() === core
  return (
    new RegExp(`(?:^|[\\s\`*_>])${escapeRegExp(core.slice(0, 20))}`).test(text) &&
    new RegExp(`${escapeRegExp(core.slice(-20))}(?:$|[\\s\`*_]|\\.(?!\\w))`).test(text)
  )
}

/** The answer in the shape of the expected one: either side's envelope undone, and the app's own additions left out. */
export function aligned(answer: unknown, expected: unknown): unknown {
  const value = typeof answer === 'string' ? parsed(answer, expected) : answer
  if (typeof value === 'string' && typeof expected === 'string')
    return surrounds(value, expected) || surrounds(value, unfenced(expected)) ? expected : value
  const own = envelopeKey(value, expected)
  if (own) return aligned((value as JsonObject)[own], expected)
  const theirs = typeof value === 'string' ? undefined : envelopeKey(expected, value)
  if (theirs) return withValueAt(expected, [theirs], aligned(value, (expected as JsonObject)[theirs]))
  if (isObject(expected) && typeof value === 'string') {
    const holder = envelopeKeys.find(
      (key) => typeof expected[key] === 'string' && surrounds(value, expected[key]),
    )
    return holder ? expected : value
  }
  if (!isObject(value) || !isObject(expected)) return value
  return Object.fromEntries(Object.entries(value).filter(([key]) => key in expected))
}

/** Whether the app put a result that is data into words of its own, so that it cannot be read back. */
export function isWorded(outcome: Outcome, expected: Outcome): boolean {
  return (
    outcome.kind === 'ok' &&
    typeof outcome.value === 'string' &&
    !(expected.kind === 'ok' && typeof expected.value === 'string')
  )
}

/** A platform's outcome as a direct call would have given it. */
export function readLike(expected: Outcome | undefined, outcome: Outcome): Outcome {
  // A refusal under a 5xx is a refusal still.
  if (outcome.kind === 'threw' && isRefusal(readResult(outcome.text).value))
    return { kind: 'refused', ...readResult(outcome.text) }
  if (outcome.kind !== 'ok' || !expected) return outcome
  if (expected.kind === 'ok')
    return {
      ...outcome,
      value: expected.value === undefined ? undefined : aligned(outcome.value, expected.value),
    }
  // Words give no sign of whether they refuse, and an envelope may hold the refusal.
  const refusal = 'value' in expected ? expected.value : expected.text
  const inner = valueAt(outcome.value, [envelopeKey(outcome.value, refusal) ?? []].flat())
  const refuses = typeof inner === 'string' || isRefusal(inner) || isDeepStrictEqual(inner, refusal)
  return refuses ? { ...outcome, kind: 'refused' } : outcome
}
