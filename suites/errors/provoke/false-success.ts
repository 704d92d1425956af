import { forEachLeaf, isObject, valueAt } from '../../../harness/core/json.ts'
import { admitsFallback, saysNone } from '../../../harness/lexicon/answers.ts'
import { anyOf } from '../../../harness/lexicon/concept.ts'
import { soundsFailed } from '../../../harness/lexicon/failures.ts'
import { stringifiedHole, stringifiedObject } from '../../../harness/lexicon/runtimes.ts'
import type { Success } from '../../../harness/oracle/classifier.ts'
import { unwrapped } from '../../../harness/oracle/data.ts'
import { findRawError } from '../../../harness/oracle/raw-errors.ts'
import { isRefusal } from '../../../harness/oracle/refusals.ts'
import type { Shortcoming } from '../rubric/remark.ts'
import { skeletonOf } from '../skeleton.ts'

type Verdict = Omit<Shortcoming, 'grade'> | undefined

const code = 'fault-reported-as-success'
const corrupt = anyOf(/<html|<HTML/, stringifiedHole, stringifiedObject)

function isNew(pattern: RegExp, answer: Success, healthy: Success): boolean {
  return pattern.test(answer.text) && !pattern.test(healthy.text)
}

function filledLeaves({ value }: Success): number {
  let count = 0
  forEachLeaf(value, (leaf) => (count += leaf ? 1 : 0))
  return count
}

/** A skill may answer from a cache or a queue, as long as it says so. */
function admitsToFallback(answer: Success, healthy: Success): boolean {
  return isNew(admitsFallback, answer, healthy)
}

/** A skill that makes a request for its caller may give the response as its result, with its status and media type. */
function relaysResponse(answer: Success, healthy: Success): boolean {
  const keys = isObject(healthy.value) && !isRefusal(answer.value) ? Object.keys(healthy.value) : []
  const status = keys.find((key) => valueAt(healthy.value, [key]) === 200)
  if (status === undefined) return false
  return Number(valueAt(answer.value, [status])) >= 400 || answer.text.includes('text/html')
}

/** What shows, in the answer alone, that a failure was passed off as a success. */
export function unmarkedFailure(answer: Success, healthy: Success): Verdict {
  if (isNew(corrupt, answer, healthy))
    return { code, sure: true, detail: 'the answer is a success with broken data in it' }
  if (admitsToFallback(answer, healthy)) return undefined
  if (isNew(soundsFailed, answer, healthy) || (findRawError(answer.text) && !findRawError(healthy.text))) {
    // Beside as much data as ever, the words may be about a part that is optional.
    const isAllItSays =
      typeof answer.value === 'string' || filledLeaves(answer) <= Math.max(3, filledLeaves(healthy) / 2)
    return { code, sure: isAllItSays, detail: 'the answer tells of a failure but is marked as a success' }
  }
  return undefined
}

/** Whether the data of a healthy answer is gone, as when an outage is answered with an empty list. */
function isEmptied(answer: Success, healthy: Success): boolean {
  if (typeof unwrapped(answer.value) !== 'string')
    return filledLeaves(answer) * 2 <= filledLeaves(healthy) && filledLeaves(healthy) > 0
  return String(unwrapped(answer.value)).trim() === '' || isNew(saysNone, answer, healthy)
}

/** What is wrong with a success whose requests are known to have failed. `lostWrite` is one that was refused. */
export function falseSuccess(answer: Success, healthy: Success, lostWrite?: { matters: boolean }): Verdict {
  if (relaysResponse(answer, healthy))
    return {
      code,
      sure: false,
      detail: "the answer passes the service's response on but is marked as a success",
    }
  const unmarked = unmarkedFailure(answer, healthy)
  if (unmarked || admitsToFallback(answer, healthy)) return unmarked
  if (lostWrite)
    return { code, sure: lostWrite.matters, detail: 'the write is lost but the answer is a success' }
  if (answer.text === healthy.text) return undefined
  if (isEmptied(answer, healthy))
    return { code, sure: true, detail: 'the answer is a success with the data left out' }
  const [now, before] = [answer, healthy].map(({ text }) => skeletonOf({ text, cause: { kind: 'unknown' } }))
  return now === before
    ? undefined
    : { code, sure: false, detail: 'the answer changes but is a success, with no word of a fallback' }
}
