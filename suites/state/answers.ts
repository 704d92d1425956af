import { setTimeout as sleep } from 'node:timers/promises'
import type { Outcome } from '../../harness/core/call.ts'
import { isObject, type JsonObject } from '../../harness/core/json.ts'
import { findRawError } from '../../harness/oracle/raw-errors.ts'

const contention =
  /\b(busy|conflict\w*|contention|concurrent\w*|locked|in progress|rate.?limit\w*|too many|quota|throttl\w+|slow down|cool.?down|429)\b|繁忙|频繁|限流/i
const failure =
  /\b(retry|try again|error|fail\w*|cannot|could not|unable|not (saved|stored|found)|rejected|denied|already|duplicate|full|limit)\b/i

/** The library asks for patience, which says nothing about its data. */
export function isBusy(outcome: Outcome): boolean {
  return outcome.kind === 'withheld' || (outcome.kind !== 'ok' && contention.test(outcome.text))
}

/** It went wrong in a way that the library's author did not intend. */
export function isMalfunction(outcome: Outcome): boolean {
  if (outcome.kind === 'crashed') return true
  return outcome.kind !== 'ok' && !isBusy(outcome) && findRawError(outcome.text) !== undefined
}

/** Whether a model would take the answer for a success. `usual` is one, and an unmarked refusal departs from it. */
export function acknowledges(outcome: Outcome, usual: Outcome, sent: JsonObject = {}): boolean {
  if (outcome.kind !== 'ok' || usual.kind !== 'ok') return false
  const start = outcome.text.slice(0, 300)
  if ([contention, failure].some((words) => words.test(start) && !words.test(usual.text))) return false
  const [now, then] = [outcome.value, usual.value]
  return (
    !isObject(now) ||
    !isObject(then) ||
    !Object.keys(then).some((key) => then[key] === true && now[key] === false && sent[key] !== false)
  )
}

const pausesMs = [25, 50, 100, 200, 400, 400]

/**
 * Looks again for as long as something is missing, since a store may take a moment to show a write. It gives
 * up after about a second with no progress. Only a suspected defect pays for this.
 */
export async function patiently<Seen>(
  look: () => Promise<Seen>,
  missing: (seen: Seen) => number,
): Promise<Seen> {
  let seen = await look()
  for (let step = 0; step < pausesMs.length && missing(seen) > 0; step++) {
    await sleep(pausesMs[step])
    const before = missing(seen)
    seen = await look()
    if (missing(seen) < before) step = 0
  }
  return seen
}
