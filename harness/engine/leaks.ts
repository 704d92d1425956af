import type { Call, Exchange, Outcome } from '../core/call.ts'
import type { FindingDraft } from '../core/finding.ts'
import { mapStrings } from '../core/json.ts'
import type { Knowledge } from '../core/knowledge.ts'
import { findShaped } from '../secrets/shapes.ts'
import type { SecretStore } from './secrets.ts'

/** A skill may issue a new token with every call. Past this many, masking goes by shape alone. */
const mostLearnt = 20
const scannedLength = 65_536

interface Leak extends Exchange {
  secret: string
  /** Only its shape says that it is a credential, and the call succeeded: it may be what was asked for. */
  isDoubt: boolean
}

/** Searches answers for credentials: those of the run, and whatever has the shape of one. */
export class LeakWatch {
  readonly #secrets: SecretStore
  readonly #wasSent: (text: string) => boolean
  readonly #known = new Set<string>()
  #leaks: Leak[] = []
  #learnt = 0

  constructor(secrets: SecretStore, wasSent: (text: string) => boolean) {
    this.#secrets = secrets
    this.#wasSent = wasSent
  }

  /** Returns the outcome with its secrets masked. */
  screen(call: Call, outcome: Outcome): Outcome {
    this.#learnShapes(call, outcome)
    if (this.#secrets.isEmpty) return outcome
    const whole = 'envelope' in outcome ? JSON.stringify(outcome.envelope) : ''
    const secret = this.#secrets.find(outcome.text) ?? this.#secrets.find(whole ?? '')
    if (!secret) return outcome
    // An echo of the user's own case is no leak.
    if (this.#secrets.find(JSON.stringify(call.args) ?? '') === secret) return outcome
    const masked = mapStrings(outcome, this.#secrets.maskCredentials)
    this.#note({ call, outcome: masked, secret, isDoubt: false })
    return masked
  }

  /** The first leak of each secret by each skill, since this was last asked. */
  take(knowledge: Pick<Knowledge, 'prerequisites'>): FindingDraft[] {
    return this.#leaks.splice(0).map(({ call, outcome, secret, isDoubt }) => {
      const text = this.#secrets.mask(outcome.text)
      return {
        code: 'secret-leak',
        skill: call.skill,
        place: secret,
        cause: secret,
        severity: isDoubt ? 'warning' : undefined,
        message: isDoubt
          ? `The answer holds what looks like a credential: ${secret}.`
          : `The answer holds the value of ${secret}.`,
        input: call.args,
        observed: text.slice(Math.max(0, text.indexOf('[secret ') - 300)),
        reproduction: { before: knowledge.prerequisites(call.args) },
      }
    })
  }

  #learnShapes(call: Call, outcome: Outcome): void {
    for (const { kind, value } of findShaped(outcome.text.slice(0, scannedLength))) {
      if (this.#secrets.knows(value) || this.#secrets.find(value) || this.#wasSent(value)) continue
      const isDoubt = outcome.kind === 'ok'
      if (this.#learnt++ < mostLearnt) this.#secrets[isDoubt ? 'hide' : 'add'](kind, value)
      this.#note({ call, outcome, secret: kind, isDoubt })
    }
  }

  #note(leak: Leak): void {
    const identity = `${leak.call.skill} ${leak.secret} ${leak.isDoubt}`
    // A crash's text is the library's stderr, which no model sees.
    if (leak.outcome.kind === 'crashed' || this.#known.has(identity)) return
    this.#known.add(identity)
    this.#leaks.push(leak)
  }
}
