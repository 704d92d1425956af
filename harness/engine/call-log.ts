import type { Call, Exchange, Outcome } from '../core/call.ts'
import { timeRanOut } from '../core/reasons.ts'
import type { TracedCall } from '../core/report.ts'
import type { Skill } from '../core/skill.ts'
import { turnsAway } from '../oracle/refusals.ts'
import { clip, templateOf } from '../evidence/text.ts'
import { Classifier, succeeded } from '../oracle/classifier.ts'
import { Incidents } from './incidents.ts'
import { LeakWatch } from './leaks.ts'
import { RateLimit } from './rate-limit.ts'
import { MalformedMessages } from './malformed-messages.ts'
import type { SecretStore } from './secrets.ts'
import { SentTexts } from './sent-texts.ts'

const keptFailuresPerSkill = 40
const keptFailureLength = 4000

export interface Tally {
  calls: number
  succeeded: number
  quickestMs?: number
  /** Why the last withheld call was. */
  withheld?: string
  withheldCalls: number
  /** The arguments of its last success, and the last failure after that in this suite. */
  lastSuccess?: unknown
  failedSince?: string
  /** By template. */
  failures: Map<string, Exchange & { count: number }>
}

/** Sees every call of a run, to count it, trace it and keep secrets out of what comes back. */
export class CallLog {
  readonly sent = new SentTexts()
  readonly tallies = new Map<string, Tally>()
  trace: ((call: Omit<TracedCall, 'suite'>) => void) | undefined
  watch: ((exchange: Exchange, skill: Skill | undefined) => void) | undefined
  /** The last answer that turned a call away before it could reach a handler. */
  turnedAway: string | undefined
  /** Set while a suite is being stopped: what then becomes of its calls is our doing. */
  isDeaf = false
  readonly leaks: LeakWatch
  readonly classifier = new Classifier()
  readonly rateLimit = new RateLimit()
  readonly incidents = new Incidents()
  readonly malformed = new MalformedMessages()
  #atSuiteStart = new Map<string, Pick<Tally, 'calls' | 'succeeded' | 'withheldCalls'>>()

  constructor(secrets: SecretStore) {
    this.leaks = new LeakWatch(secrets, (text) => this.sent.includes(text))
  }

  /** Returns the outcome with its secrets masked. */
  observe(
    { skill, args }: Call,
    received: Outcome,
    durationMs: number,
    declared?: Skill,
    isUnderFault = false,
  ): Outcome {
    if (this.isDeaf) return { kind: 'withheld', text: timeRanOut }
    const tally = this.#tallyOf(skill)
    if (received.kind === 'withheld') {
      tally.withheld = received.text
      tally.withheldCalls++
      if (!received.unproven) return received
      // It was sent, though its answer counts for nothing.
      this.sent.add(args)
      this.trace?.({ skill, args, outcome: received.kind, text: received.text, durationMs })
      return { ...received, unproven: this.classifier.classify(received.unproven, declared) }
    }
    this.sent.add(args)
    const outcome = this.classifier.classify(this.leaks.screen({ skill, args }, received), declared)
    this.incidents.note({ skill, args }, outcome)
    this.malformed.note({ skill, args }, outcome)
    tally.calls++
    if (outcome.kind === 'threw' && turnsAway(outcome.rpcCode)) this.turnedAway = outcome.text
    if (!succeeded(outcome)) noteFailure(tally, { skill, args }, outcome, durationMs)
    // Behind a stand-in, a skill that hides an outage would otherwise count as one that works.
    else if (!isUnderFault) noteSuccess(tally, args, durationMs)
    this.watch?.({ call: { skill, args }, outcome }, declared)
    this.trace?.({ skill, args, outcome: outcome.kind, text: outcome.text, durationMs })
    return outcome
  }

  /** For a new suite, which answers only for its own calls. */
  forgetLapses(): void {
    this.turnedAway = undefined
    for (const tally of this.tallies.values()) tally.failedSince = undefined
  }

  beginSuite(): void {
    this.#atSuiteStart = new Map(Array.from(this.tallies, ([skill, tally]) => [skill, { ...tally }]))
  }

  /** The counts of each skill since the suite began. */
  inSuite(): { skill: string; calls: number; succeeded: number; withheldCalls: number }[] {
    return Array.from(this.tallies, ([skill, now]) => {
      const { calls = 0, succeeded = 0, withheldCalls = 0 } = this.#atSuiteStart.get(skill) ?? {}
      return {
        skill,
        calls: now.calls - calls,
        succeeded: now.succeeded - succeeded,
        withheldCalls: now.withheldCalls - withheldCalls,
      }
    })
  }

  failures(): Exchange[] {
    const all = [...this.tallies.values()].flatMap((tally) => [...tally.failures.values()])
    return all.filter(({ outcome }) => outcome.kind === 'refused' || outcome.kind === 'threw')
  }

  #tallyOf(skill: string): Tally {
    let tally = this.tallies.get(skill)
    if (!tally)
      this.tallies.set(skill, (tally = { calls: 0, succeeded: 0, withheldCalls: 0, failures: new Map() }))
    return tally
  }
}

function noteSuccess(tally: Tally, args: unknown, durationMs: number): void {
  tally.quickestMs = Math.min(durationMs, tally.succeeded > 0 ? tally.quickestMs! : Infinity)
  tally.succeeded++
  tally.lastSuccess = args
  tally.failedSince = undefined
}

function noteFailure(tally: Tally, call: Call, outcome: Outcome, durationMs: number): void {
  const { failures } = tally
  if (tally.succeeded === 0) tally.quickestMs = Math.min(durationMs, tally.quickestMs ?? Infinity)
  tally.failedSince = outcome.text.slice(0, keptFailureLength)
  if (tally.succeeded > 0 && failures.size >= keptFailuresPerSkill) return
  const template = templateOf(outcome.text)
  const known = failures.get(template)
  if (known) known.count++
  else if (failures.size < keptFailuresPerSkill) {
    const kept =
      outcome.text.length > keptFailureLength
        ? { ...outcome, text: clip(outcome.text, keptFailureLength), value: undefined, envelope: undefined }
        : outcome
    failures.set(template, { call, outcome: kept, count: 1 })
  }
}

export function commonestFailure(tallies: readonly Tally[]): string | undefined {
  const counts = new Map<string, { text: string; count: number }>()
  for (const [template, { outcome, count }] of tallies.flatMap(({ failures }) => [...failures])) {
    counts.set(template, { text: outcome.text, count: count + (counts.get(template)?.count ?? 0) })
  }
  const [commonest] = [...counts.values()].sort((a, b) => b.count - a.count)
  return commonest && clip(commonest.text, 300)
}
