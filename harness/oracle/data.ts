import type { Outcome } from '../core/call.ts'
import { type JsonObject, mapStrings, parseJson, isObject, unpacked } from '../core/json.ts'
import { wordsOf } from '../evidence/text.ts'
import { wrapperKey } from '../lexicon/keys.ts'

const known = new WeakMap<Outcome, unknown>()

/** A successful answer as data, with JSON that sits in a string unpacked. */
export function dataOf(outcome: Outcome): unknown {
  if (outcome.kind !== 'ok') return undefined
  if (!known.has(outcome)) known.set(outcome, mapStrings(outcome.value, unpacked))
  return known.get(outcome)
}

/** What the record holds under this name, in whichever style it is spelt. */
export function propertyNamed(record: JsonObject, name: string): unknown {
  const words = wordsOf(name).join()
  return Object.entries(record).find(([key]) => wordsOf(key).join() === words)?.[1]
}

const envelopeFlags = new Set(['ok', 'success', 'status'])

/** The one property that holds the answer, if all others merely say that it is a success. */
function wrapperKeyOf(value: JsonObject): string | undefined {
  let wrapper: string | undefined
  for (const key in value) {
    if (envelopeFlags.has(key) && /^(?:true|ok|success)$/.test(String(value[key]))) continue
    if (wrapper || !wrapperKey.test(key)) return undefined
    wrapper = key
  }
  return wrapper
}

/** MCP servers wrap a lone text in one property, and executors wrap whatever a handler returns as a success. */
export function unwrapped(value: unknown): unknown {
  const key = isObject(value) ? wrapperKeyOf(value) : undefined
  if (!key) return value
  const inner = (value as JsonObject)[key]
  const content = typeof inner === 'string' && inner.startsWith('{') ? (parseJson(inner) ?? inner) : inner
  // A handler's own `{ message }` may lie inside the executor's envelope.
  const isLoneMessage = isObject(content) && Object.keys(content).join() === 'message'
  return isLoneMessage ? content.message : content
}
