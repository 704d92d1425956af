import type { Skill } from '../core/skill.ts'
import { wordsOf } from '../evidence/text.ts'

const words = (list: string): Set<string> => new Set(list.split(/\s+/))

const creatingVerbs =
  words(`create add new make insert book open start begin register schedule place post save store
  upload submit write put set append record log remember reserve enqueue init hold draft enrol enroll subscribe upsert raise`)
const otherVerbs =
  words(`get list read fetch find search show update edit delete remove cancel close complete move rename
  lookup look query check describe mark by for of to all the my up`)
const identifiers = words('id uuid guid key ref reference number no code slug handle sku token identifier')

function singular(word: string): string {
  return word.replace(/ies$/, 'y').replace(/(?<=ss|x|sh|[nrt]ch|tatus|lias)es$|(?<=[^su])(?<!lia)s$/, '')
}

/** A property name as its last word and the nouns before it: `parentTaskIds` is an `id` of a parent task. */
export function parseKey(key: string): { head: string; nouns: string[] } {
  const parts = wordsOf(key).map(singular)
  return { head: parts.at(-1) ?? '', nouns: parts.slice(0, -1) }
}

export function isIdentifier(head: string): boolean {
  return identifiers.has(head)
}

/** What a skill acts on, going by its name. */
export function nounsOf({ name }: Pick<Skill, 'name'>): string[] {
  const parts = wordsOf(name)
  // The first verb is the action; a later one, as in `get_book`, is a noun.
  const action = parts.findIndex((word) => creatingVerbs.has(word) || otherVerbs.has(word))
  return parts.filter((word, at) => at !== action && !otherVerbs.has(word)).map(singular)
}

/** Whether a skill makes a new thing, going by the verb in its name or else the one that opens its description. */
export function creates({ name, description }: Pick<Skill, 'name' | 'description'>): boolean {
  const verb = wordsOf(name).find((word) => creatingVerbs.has(word) || otherVerbs.has(word))
  return verb === undefined
    ? /^\s*(?:creates?|registers?|books?) an?\b/i.test(description)
    : creatingVerbs.has(verb)
}
