import { isObject } from '../core/json.ts'

const fnvOffset = 0x811c9dc5
const fnvPrime = 0x01000193

function mixText(hash: number, text: string): number {
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), fnvPrime)
  return hash
}

/** A 32-bit hash (FNV-1a), for deriving one seed from several things. */
export function hashOf(...parts: (string | number)[]): number {
  return mixText(fnvOffset, parts.join('\0')) >>> 0
}

/** Tells JSON values apart several times as fast as their text would. One pair in billions looks alike. */
export function fingerprintOf(value: unknown, hash = fnvOffset): number {
  if (Array.isArray(value)) for (const item of value) hash = fingerprintOf(item, hash)
  else if (isObject(value)) for (const key in value) hash = fingerprintOf(value[key], mixText(hash, key))
  else hash = mixText(hash, String(value))
  return mixText(hash, typeof value === 'string' ? '"' : Array.isArray(value) ? ']' : ',')
}

/** Seeded chance (mulberry32). Loading fast-check for this would cost more than a skill's whole pass. */
export class RandomSource {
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

  /** A word that no library holds by itself, so that it can be found in any answer. */
  marker(letters: number): string {
    return `zq${this.text(letters)}`
  }

  text(length: number, alphabet = 'bcdfghjkmnpqrstvwxz'): string {
    let text = ''
    while (text.length < length) text += alphabet[this.between(0, alphabet.length - 1)]
    return text
  }
}
