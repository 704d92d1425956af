import type { RandomSource } from '../schema/random-source.ts'

/** Every name and text that the search makes up holds one of these words, so it can be found in any answer. */
const mark = /zq[b-z]{4}/gi

export function marksIn(value: unknown): string[] {
  const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '')
  return [...new Set(text.match(mark)?.map((found) => found.toLowerCase()))]
}

export function replaceMarks(text: string, replacement: (found: string) => string): string {
  return text.replace(mark, (found) => {
    const replaced = replacement(found.toLowerCase())
    return found.startsWith('ZQ') ? replaced.toUpperCase() : replaced
  })
}

/** Gives no mark twice. A mark is as long as the generator's "sample", whose place it takes. */
export function markSource(rng: RandomSource): () => string {
  const used = new Set<string>()
  return () => {
    let made: string
    do made = rng.marker(4)
    while (used.has(made))
    used.add(made)
    return made
  }
}
