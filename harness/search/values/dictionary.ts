import type { Field } from '../../core/inputs.ts'
import { valueAt } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { wordsOf } from '../../evidence/text.ts'
import type { Link, Token } from '../types.ts'
import { affinity, indexWords, namingOf, type Naming } from './affinity.ts'

const keptPerSource = 8
const sourcesPerWord = 40
const sourcesPerSkill = 120
const provenBonus = 4

/** The tokens that one skill shows under one key. */
export interface Source {
  id: string
  naming: Naming
  /** The latest last. */
  tokens: Token[]
}

export interface Offer {
  source: Source
  score: number
}

export const sourceIdOf = ({ entry, origin, key }: Token): string => `${entry?.skill ?? ''} ${origin} ${key}`

/** The values that the library has shown, and which of them have worked in which field. */
export class Dictionary {
  readonly sources: Source[] = []
  readonly #byId = new Map<string, Source>()
  readonly #byWord = new Map<string, Source[]>()
  readonly #countBySkill = new Map<string | undefined, number>()
  readonly #proven = new Set<string>()
  readonly #failures = new Map<string, number>()
  readonly #namings = new WeakMap<Field, Naming>()

  add(token: Token): void {
    const source = this.#byId.get(sourceIdOf(token)) ?? this.#open(token)
    if (!source) return
    source.tokens = [...source.tokens.filter(({ value }) => value !== token.value), token].slice(
      -keptPerSource,
    )
  }

  /** Notes how a token fared with a skill that had not worked. A success counts for all fields of that name. */
  judge(skill: string, { at, token }: Link, works: boolean): void {
    const pair = `${at.findLast((step) => typeof step === 'string')} ${sourceIdOf(token.inherits ?? token)}`
    if (works) this.#proven.add(pair)
    else this.#failures.set(`${skill} ${pair}`, (this.#failures.get(`${skill} ${pair}`) ?? 0) + 1)
  }

  score(skill: Skill, field: Field, token: Token): number {
    const offered = this.#byId.get(sourceIdOf(token))?.naming ?? namingOf(token.key, undefined)
    const score = affinity(field, this.#namingOf(skill, field), token, offered)
    const pair = `${field.name} ${sourceIdOf(token.inherits ?? token)}`
    if (score === 0 || this.#proven.has(pair)) return score && score + provenBonus
    const doubt = Math.min(3, (this.#failures.get(`${skill.name} ${pair}`) ?? 0) / 2)
    return Math.max(0.1, score - doubt - (token.origin === 'refusal' ? 2 : 0))
  }

  /** The sources that might suit a field, best first. */
  offers(skill: Skill, field: Field): Offer[] {
    const words = indexWords(this.#namingOf(skill, field), true)
    return [...new Set(words.flatMap((word) => this.#byWord.get(word) ?? []))]
      .map((source) => ({ source, score: this.score(skill, field, source.tokens.at(-1)!) }))
      .filter(({ score }) => score > 0)
      .sort((one, other) => other.score - one.score)
  }

  #namingOf(skill: Skill, field: Field): Naming {
    if (!this.#namings.has(field)) {
      const described = new Set(wordsOf(String(field.schema.description ?? '').slice(0, 120)))
      // A description also speaks of the skill's other fields.
      for (const name of Object.keys(valueAt(skill.inputSchema, ['properties']) ?? {})) described.delete(name)
      this.#namings.set(field, { ...namingOf(field.name, skill), described })
    }
    return this.#namings.get(field)!
  }

  #open(token: Token): Source | undefined {
    const skill = token.entry?.skill
    const count = this.#countBySkill.get(skill) ?? 0
    if (count >= sourcesPerSkill) return undefined
    this.#countBySkill.set(skill, count + 1)
    const naming = namingOf(token.key, skill === undefined ? undefined : { name: skill })
    const source = { id: sourceIdOf(token), naming, tokens: [] }
    this.#byId.set(source.id, source)
    this.sources.push(source)
    for (const word of new Set(indexWords(naming))) {
      const filed = this.#byWord.get(word) ?? []
      // The first sources are the makers, so the newest push out those in the middle.
      this.#byWord.set(word, [
        ...filed.toSpliced(sourcesPerWord / 2, Number(filed.length >= sourcesPerWord)),
        source,
      ])
    }
    return source
  }
}
