/** A 32-bit hash (FNV-1a), for deriving one seed from several things. */
export function hashOf(...parts: (string | number)[]): number {
  let hash = 0x811c9dc5
  for (const character of parts.join('\0')) hash = Math.imul(hash ^ character.codePointAt(0)!, 0x01000193)
  return hash >>> 0
}

/** Seeded chance (mulberry32). Loading fast-check for this would cost more than a skill's whole pass. */
export class Dice {
  #state: number

  constructor(...seed: (string | number)[]) {
    this.#state = hashOf(...seed)
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1)
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61)
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32
  }

  /** A whole number; both ends can come up. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1))
  }

  chance(probability: number): boolean {
    return this.fraction() < probability
  }

  pick<Item>(items: readonly Item[]): Item | undefined {
    return items[this.between(0, items.length - 1)]
  }

  text(length: number, alphabet = 'bcdfghjkmnpqrstvwxz'): string {
    let text = ''
    while (text.length < length) text += alphabet[this.between(0, alphabet.length - 1)]
    return text
  }
}
