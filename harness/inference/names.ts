import type { Skill } from '../core/skill.ts'
import { wordSet } from '../lexicon/concept.ts'
import { wordsOfName, verbs, isVerb, openingWords } from '../lexicon/verbs.ts'

const fillers = wordSet('by for of to all the my up')
const identifiers = wordSet('id uuid guid key ref reference number no code slug handle sku token identifier')

export const overlap = (a: readonly string[], b: readonly string[]): boolean =>
  a.some((word) => b.includes(word))

function singular(word: string): string {
  return word.replace(/ies$/, 'y').replace(/(?<=ss|x|sh|[nrt]ch|tatus|lias)es$|(?<=[^su])(?<!lia)s$/, '')
}

/** A property name as its last word and the nouns before it: `parentTaskIds` is an `id` of a parent task. */
export function parseKey(key: string): { head: string; nouns: string[] } {
  const parts = wordsOfName(key).map(singular)
  return { head: parts.at(-1) ?? '', nouns: parts.slice(0, -1) }
}

export function isIdentifier(head: string): boolean {
  return identifiers.has(head)
}

/** What a skill acts on, going by its name. */
export function nounsOf({ name, description = '' }: Pick<Skill, 'name'> & Partial<Skill>): string[] {
  const named = wordsOfName(name)
  // A name such as `op17` says nothing, so the object of the description's verb stands in for it.
  const parts = named.some(isVerb) || !/\d/.test(name) ? named : (openingWords(description) ?? named)
  const isNoNoun = (word: string): boolean => verbs.actions.has(word) || fillers.has(word)
  // The first verb is the action; a later one, as in `get_book`, is a noun.
  const action = parts.findIndex((word) => verbs.creates.has(word) || isNoNoun(word))
  return parts.filter((word, at) => at !== action && !isNoNoun(word)).map(singular)
}
