import type { Outcome } from '../core/call.ts'
import { type JsonObject, mapStrings, parseJson } from '../core/json.ts'
import { wordsOf } from '../evidence/text.ts'

const unpacked = new WeakMap<Outcome, unknown>()

/** A successful answer as data, with JSON that sits in a string unpacked. */
export function dataOf(outcome: Outcome): unknown {
  if (outcome.kind !== 'ok') return undefined
  if (!unpacked.has(outcome))
    unpacked.set(
      outcome,
      mapStrings(outcome.value, (text) => (/^\s*[[{]/.test(text) ? (parseJson(text) ?? text) : text)),
    )
  return unpacked.get(outcome)
}

/** What the record holds under this name, in whichever style it is spelt. */
export function propertyNamed(record: JsonObject, name: string): unknown {
  const words = wordsOf(name).join()
  return Object.entries(record).find(([key]) => wordsOf(key).join() === words)?.[1]
}
