import type { Exchange } from '../../core/call.ts'
import type { Skill } from '../../core/skill.ts'
import { templateOf } from '../../evidence/text.ts'

const keptPerSkill = 12
const maxCrashes = 3

/** The distinct failures met while exploring, and the answers about other records. Some are defects that only these very arguments reach. */
export class Setbacks {
  readonly #bySkill = new Map<string, Map<string, Exchange>>()
  readonly #records = new Map<string, Exchange[]>()
  readonly #crashes = new Map<string, number>()

  note(exchange: Exchange): void {
    const { call, outcome } = exchange
    const known = this.#bySkill.get(call.skill) ?? new Map<string, Exchange>()
    this.#bySkill.set(call.skill, known)
    const template = templateOf(outcome.text)
    if (outcome.kind !== 'withheld' && known.size < keptPerSkill && !known.has(template))
      known.set(template, exchange)
    const cost = outcome.kind === 'timed-out' ? maxCrashes : Number(outcome.kind === 'crashed')
    this.#crashes.set(call.skill, cost + (this.#crashes.get(call.skill) ?? 0))
  }

  /** Only a suite can tell whether such an answer is corrupt or breaks its schema. */
  noteRecord(exchange: Exchange): void {
    const { skill } = exchange.call
    this.#records.set(skill, [...(this.#records.get(skill) ?? []), exchange])
  }

  of({ name }: Skill): Exchange[] {
    return [...(this.#bySkill.get(name)?.values() ?? []), ...(this.#records.get(name) ?? [])]
  }

  /** Exploring stops early, so that the library still takes calls when a suite comes to prove the defect. */
  areTooCostly({ name }: Skill): boolean {
    return (this.#crashes.get(name) ?? 0) >= maxCrashes
  }
}
