import type { Skill } from '../../core/skill.ts'
import { templateOf } from '../../evidence/text.ts'
import type { Attempt } from './attempt.ts'

interface Lead {
  attempt: Attempt
  text: string
}

const maxLeadsPerSkill = 16

/** Each skill's refusals that have not been acted on. Of those that say the same, the first is kept. */
export class Leads {
  readonly #open = new Map<string, Lead[]>()
  readonly #seen = new Map<string, Set<string>>()

  add({ name }: Skill, attempt: Attempt, text: string): void {
    const seen = this.#seen.get(name) ?? new Set()
    const gist = `${attempt.links.length} ${templateOf(text.replace(/\S*sample\S*/gi, ''))}`
    if (seen.has(gist) || seen.size >= maxLeadsPerSkill) return
    this.#seen.set(name, seen.add(gist))
    this.#open.set(name, [...(this.#open.get(name) ?? []), { attempt, text }])
  }

  /** The newest first, including those that are added meanwhile. */
  *take({ name }: Skill): Generator<Lead> {
    for (let lead; (lead = this.#open.get(name)?.pop());) yield lead
  }
}
