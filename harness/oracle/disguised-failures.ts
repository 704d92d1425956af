import type { Outcome } from '../core/call.ts'
import { isObject, type JsonObject } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { looksReadOnly, wordsFor } from '../inference/effects.ts'
import {
  failedStatus,
  opensAsFailure,
  mayOpenAsFailure,
  saysOnlyNotFound,
  failedTo,
} from '../lexicon/failures.ts'
import { verbs } from '../lexicon/verbs.ts'
import { unwrapped } from './data.ts'
import { isRefusal } from './refusals.ts'
import { wordsOf } from '../evidence/text.ts'
import { explainingKey } from '../lexicon/keys.ts'

const maxMessageLength = 4000

type FailureCertainty = 'sure' | 'perhaps' | undefined

const fits = (words: RegExp, value: unknown): boolean =>
  (typeof value === 'string' || typeof value === 'number') && words.test(String(value))

function failureInObject(value: JsonObject): FailureCertainty {
  const refuses = isRefusal(value)
  // The status may be that of a page that the skill was asked to fetch.
  const hasErrorCode = fits(/^[45]\d\d$/, value.statusCode ?? value.status_code)
  const saysFailed = fits(failedStatus, value.status) || fits(failedStatus, value.result)
  // Every answer passes here, and most end here.
  if (!refuses && !hasErrorCode && !saysFailed) return undefined
  const keys = Object.keys(value).filter((key) => value[key] !== null)
  if (keys.length > 6 || 'valid' in value) return undefined
  const isExplained = keys.some((key) => explainingKey.test(key))
  // With no reason given, `{ ok: false }` may be the answer to a question, or the state of something else.
  if (refuses) return isExplained ? 'sure' : 'perhaps'
  return hasErrorCode || isExplained ? 'perhaps' : undefined
}

function failureInText(whole: string): FailureCertainty {
  // A message is long when it repeats a long input. Long text in lines is a document.
  if (whole.length > maxMessageLength && whole.includes('\n')) return undefined
  const text = whole.slice(0, maxMessageLength)
  if (opensAsFailure.test(text)) return 'sure'
  return mayOpenAsFailure.test(text) ? 'perhaps' : undefined
}

/** How sure it is that a success is really a failure. */
export function disguisedFailure(outcome: Outcome): FailureCertainty {
  if (outcome.kind !== 'ok') return undefined
  if (outcome.disguised) return 'sure'
  if (outcome.overruled) return 'perhaps'
  const value = unwrapped(outcome.value)
  if (isObject(value)) return failureInObject(value)
  return typeof value === 'string' ? failureInText(value) : undefined
}

/** Words that tell of a failure only when this skill says them: "Failed to book" from `book_room`. */
export function failedAtItsJob(skill: Skill, outcome: Outcome): boolean {
  const answer = outcome.kind === 'ok' && outcome.text.length <= 400 ? unwrapped(outcome.value) : undefined
  if (outcome.kind !== 'ok' || typeof answer !== 'string') return false
  const verb = failedTo.exec(answer)?.[1]
  if (verb) return wordsOf(`${skill.name} ${skill.description}`).some((word) => word.startsWith(verb))
  // MCP has a mark for a write that found nothing to act on. To a read or a deletion, "not found" may be an answer.
  if (!outcome.envelope || !saysOnlyNotFound.test(answer.replace(/\/\S+/g, ''))) return false
  const edits = (word: string): boolean =>
    verbs.updates.has(word) || /^(?:add|append|insert|move|replace|complete)$/.test(word)
  return !looksReadOnly(skill) && wordsFor(skill).some(edits)
}
