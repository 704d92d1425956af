import { isObject } from '../core/json.ts'

const maxCharacters = 4_000_000
const keptLength = 2000
/** Shorter text cannot be mistaken for an error. */
const minimumLength = 4

/** The strings that skillgate has sent, within a fixed amount of memory: the oldest are forgotten first. */
export class SentTexts {
  #recent = new Set<string>()
  #older = new Set<string>()
  #characters = 0

  add(value: unknown): void {
    if (Array.isArray(value)) for (const item of value) this.add(item)
    else if (isObject(value)) for (const key in value) this.add(value[key])
    if (typeof value !== 'string' || value.length < minimumLength) return
    const text = value.length > keptLength ? value.slice(0, keptLength) : value
    if (this.#recent.has(text)) return
    this.#recent.add(text)
    // An entry costs about as much as 64 characters.
    this.#characters += text.length + 64
    if (this.#characters < maxCharacters) return
    this.#older = this.#recent
    this.#recent = new Set()
    this.#characters = 0
  }

  includes(fragment: string): boolean {
    for (const texts of [this.#recent, this.#older])
      for (const text of texts) if (text.includes(fragment)) return true
    return false
  }
}
