import type { Field } from '../../core/inputs.ts'
import type { Skill } from '../../core/skill.ts'
import { isIdentifier, nounsOf, parseKey } from '../../inference/names.ts'
import { wordSet } from '../../lexicon/concept.ts'
import type { Token } from '../types.ts'

const labels = wordSet('name title label')
const places = wordSet('path file filename filepath dir directory folder')
const quotes = wordSet('old find search pattern query match keyword term anchor section q')

/** From here on, a value is likelier to fit than one that is made up. */
export const likely = 5

/** A field or a token by the words of its name, and those of its skill. Words only order what is tried. */
export interface Naming {
  head: string
  nouns: string[]
  topic: string[]
  /** The words of a field's description. */
  described?: ReadonlySet<string>
}

export function namingOf(key: string, skill: Pick<Skill, 'name'> | undefined): Naming {
  return { ...parseKey(key), topic: skill ? nounsOf(skill) : [] }
}

const identifies = ({ head }: Naming): boolean => isIdentifier(head) || labels.has(head)
const overlap = (one: readonly string[], other: readonly string[]): boolean =>
  one.some((word) => other.includes(word))
const isPlace = ({ head, nouns }: Naming): boolean =>
  places.has(head) || (head === 'name' && places.has(nouns.at(-1) ?? ''))

/** The words under which a token is filed, and under which a field looks for one. */
export function indexWords(naming: Naming, wantsAnything = false): string[] {
  const { head, nouns, topic } = naming
  return [
    head,
    ...nouns,
    ...(identifies(naming) ? [...topic, '#id'] : wantsAnything ? ['#id'] : []),
    ...(isPlace(naming) ? ['#path'] : []),
    ...(wantsAnything ? ['excerpt', '#path'] : []),
  ]
}

/** Whether a field picks out a piece of a text. */
export function quotesText(name: string): boolean {
  const { head, nouns } = parseKey(name)
  return [head, ...nouns].some((word) => quotes.has(word))
}

/** How well tokens like this one suit a field, from 0 to about 12. */
export function affinity(field: Field, wanted: Naming, token: Token, offered: Naming): number {
  const { value, origin } = token
  if (!field.types.includes('string') && !Number.isFinite(Number(value))) return 0
  const isOfKind = overlap(wanted.nouns.length > 0 ? wanted.nouns : wanted.topic, [
    ...offered.nouns,
    ...offered.topic,
  ])
  const isNamedSo = overlap(wanted.nouns.length > 0 ? wanted.nouns : wanted.topic, offered.nouns)
  const fit = (isOfKind ? 3 : 0) + (isNamedSo ? 1 : 0)
  if (origin === 'content' && offered.head === 'excerpt') return quotesText(field.name) ? 9 : 1
  if (field.role === 'path' || isPlace(wanted)) {
    if (!isPlace(offered) && !String(value).startsWith('/')) return identifies(offered) ? 2 : 0.3
    return 5 + (wanted.head === offered.head ? 2 : 0) + fit / 2
  }
  const isKey = identifies(wanted) || field.role === 'id'
  if (wanted.head === offered.head) {
    if (isKey) return (wanted.nouns.length > 0 && !isOfKind ? 4 : 6) + fit * 1.5
    // A field that is named after a kind of thing may take its id or its name.
    return typeof value === 'number' ? 2 : wanted.nouns.join() === offered.nouns.join() ? 6 : 4
  }
  if (overlap(wanted.nouns, [offered.head])) return isKey ? 8 : 5
  if (!identifies(offered)) return 0.3
  if (overlap([wanted.head], [...offered.nouns, ...offered.topic])) return 8
  if (offered.nouns.some((noun) => noun.length > 3 && wanted.described?.has(noun))) return 7
  if (!isKey)
    return quotes.has(wanted.head)
      ? (labels.has(offered.head) ? 5 : 3) + fit / 3
      : origin === 'answer' && isIdentifier(offered.head)
        ? 3
        : 1.5
  return (isIdentifier(wanted.head) === isIdentifier(offered.head) ? 5 : 2.5) + fit
}
