// The one place that decides whether an answer is a failure.
import type { Outcome } from '../core/call.ts'
import { type JsonObject, isObject } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { mayBeData } from '../inference/subject-matter.ts'
import { notFound, hintsAtFailure, busy, soundsDeclined } from '../lexicon/failures.ts'
import { disguisedFailure, failedAtItsJob } from './disguised-failures.ts'
import { findRawError } from './raw-errors.ts'
import { RefusalForms } from './refusal-forms.ts'

/** Sees every answer of a run before any suite does. */
export class Classifier {
  readonly forms = new RefusalForms()
  /** Whether invalid input has been sent to learn them, which one session does for the run. */
  isCalibrated = false

  /**
   * An answer in a form that the library is known to refuse in becomes a refusal. MCP has its own mark for that, so
   * there it stays a success, `disguised`. So does any other answer that can only be a failure.
   */
  classify(outcome: Outcome, skill?: Skill): Outcome {
    if (outcome.kind !== 'ok' || outcome.overruled) return outcome
    if (this.forms.matches(outcome))
      return outcome.envelope || outcome.flaw
        ? { ...outcome, disguised: true }
        : { kind: 'refused', text: outcome.text, value: outcome.value }
    const fails = skill && (disguisedFailure(outcome) === 'sure' || failedAtItsJob(skill, outcome))
    return fails && !mayBeData(skill, outcome) ? { ...outcome, disguised: true } : outcome
  }
}

export type Success = Extract<Outcome, { kind: 'ok' }>

/** A success in substance, and not only by its mark. */
export function succeeded(outcome: Outcome | undefined): boolean {
  return outcome?.kind === 'ok' && !outcome.disguised
}

/** The library turned the call down, however it marked that. */
export function wasRefused(outcome: Outcome): boolean {
  return (
    outcome.kind === 'refused' || outcome.kind === 'threw' || (outcome.kind === 'ok' && !succeeded(outcome))
  )
}

/** A success that shows little of a handler, since it found nothing or may be a failure. Better ones are worth seeking. */
export function isEmptyResult(outcome: Outcome): boolean {
  const { text } = outcome
  return (
    disguisedFailure(outcome) !== undefined ||
    (text.length <= 400 && (notFound.test(text) || hintsAtFailure.test(text)))
  )
}

/** The library asks for patience, which says nothing about its data. */
export function isBusy(outcome: Outcome): boolean {
  return outcome.kind === 'withheld' || (!succeeded(outcome) && busy.test(outcome.text))
}

/** It went wrong in a way that the library's author did not intend. */
export function isMalfunction(outcome: Outcome): boolean {
  if (outcome.kind === 'crashed') return true
  return !succeeded(outcome) && !isBusy(outcome) && findRawError(outcome.text) !== undefined
}

/** Whether a model would take the answer for a success. `usual` is one, and an unmarked refusal departs from it. */
export function acknowledges(outcome: Outcome, usual: Outcome, sent: JsonObject = {}): boolean {
  if (outcome.kind !== 'ok' || usual.kind !== 'ok' || outcome.disguised) return false
  const start = outcome.text.slice(0, 300)
  const words = start.match(new RegExp(soundsDeclined, 'gi')) ?? []
  if (words.some((word) => !usual.text.includes(word))) return false
  const [now, then] = [outcome.value, usual.value]
  return (
    !isObject(now) ||
    !isObject(then) ||
    !Object.keys(then).some((key) => then[key] === true && now[key] === false && sent[key] !== false)
  )
}
