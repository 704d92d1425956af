import type { Field } from '../../core/inputs.ts'
import type { Skill } from '../../core/skill.ts'
import { affinity, named, nounsFor, type NamedValue } from '../../inference/affinity.ts'
import { isIdentifier, overlap, parseKey } from '../../inference/names.ts'
import { namesProse, namesRecord } from '../../lexicon/fields.ts'
import { takesExcerpt } from '../fields.ts'
import type { Link, Token } from '../types.ts'

const keptPerSource = 8
const sourcesPerWord = 40
const sourcesPerSkill = 120
const provenBonus = 4
/** Every field may be tried with these. */
const anyField = '*'

/** From here on, a value is likelier to fit than one that is made up. */
export const likely = 5

/** The tokens that one skill shows under one key. */
interface Source {
  naming: NamedValue
  /** The latest last. */
  tokens: Token[]
}

export const sourceIdOf = ({ entry, origin, key }: Token): string => `${entry?.skill ?? ''} ${origin} ${key}`

const identifies = ({ head }: Pick<NamedValue, 'head'>): boolean =>
  isIdentifier(head) || namesRecord.test(head)

/** The values that the library has shown, and which of them have worked in which field. */
export class Dictionary {
  readonly sources: Source[] = []
  readonly #skillOf: (token: Token) => Skill
  readonly #byId = new Map<string, Source>()
  readonly #byWord = new Map<string, Source[]>()
  readonly #countBySkill = new Map<string | undefined, number>()
  readonly #proven = new Set<string>()
  readonly #failures = new Map<string, number>()
  readonly #fits = new WeakMap<Field, WeakMap<NamedValue, number>>()

  constructor(skillOf: (token: Token) => Skill) {
    this.#skillOf = skillOf
  }

  add(token: Token): void {
    const source = this.#byId.get(sourceIdOf(token)) ?? this.#open(token)
    if (source)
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

  /** How well a token suits a field, from 0 to about 14: by their names, and by how the like of it has fared there. */
  score(skill: Skill, field: Field, token: Token): number {
    if (!field.types.includes('string') && !Number.isFinite(Number(token.value))) return 0
    const naming = this.#byId.get(sourceIdOf(token))?.naming ?? this.#namingOf(token)
    const fits = this.#fits.get(field) ?? this.#fits.set(field, new WeakMap()).get(field)!
    const fit = fits.get(naming) ?? fits.set(naming, this.#fit(skill, field, naming)).get(naming)!
    const pair = `${field.name} ${sourceIdOf(token.inherits ?? token)}`
    if (this.#proven.has(pair)) return fit + provenBonus
    const doubt = Math.min(3, (this.#failures.get(`${skill.name} ${pair}`) ?? 0) / 2)
    return Math.max(0.1, fit - doubt - (token.origin === 'refusal' ? 2 : 0))
  }

  /** The sources that might suit a field, best first. */
  offers(skill: Skill, field: Field): { source: Source; score: number }[] {
    const words = [parseKey(field.name).head, ...nounsFor(skill, field), anyField]
    return [...new Set(words.flatMap((word) => this.#byWord.get(word) ?? []))]
      .map((source) => ({ source, score: this.score(skill, field, source.tokens.at(-1)!) }))
      .filter(({ score }) => score > 0)
      .sort((one, other) => other.score - one.score)
  }

  /** The model's affinity, doubled. The search can afford to try what that rules out, so nothing is 0. */
  #fit(skill: Skill, field: Field, offered: NamedValue): number {
    if (offered.head === 'excerpt') return takesExcerpt(field) ? 9 : 0.3
    if (takesExcerpt(field) && namesProse.test(offered.head)) return 7
    if (typeof offered.value === 'number' && !identifies(offered) && field.role !== 'id') return 1
    const { nouns } = parseKey(field.name)
    const isOtherKind = isIdentifier(offered.head) && nouns.length > 0 && !overlap(nouns, offered.nouns)
    // Any field may take a name, above all one from the workspace, and a search looks for one.
    const asName = takesExcerpt(field) && !isIdentifier(offered.head) ? likely : offered.skill.name ? 2.5 : 3
    const least = identifies(offered) ? asName : 0.3
    return Math.max(least, 2 * (affinity(skill, field, offered) - Number(isOtherKind)))
  }

  #namingOf(token: Token): NamedValue {
    return named(this.#skillOf(token), token.origin === 'argument' ? 'arguments' : 'result', {
      ...token,
      path: [],
    })
  }

  #open(token: Token): Source | undefined {
    const count = this.#countBySkill.get(token.entry?.skill) ?? 0
    if (count >= sourcesPerSkill) return undefined
    this.#countBySkill.set(token.entry?.skill, count + 1)
    const naming = this.#namingOf(token)
    const source = { naming, tokens: [] }
    this.#byId.set(sourceIdOf(token), source)
    this.sources.push(source)
    const isForAny = identifies(naming) || token.origin === 'file' || token.origin === 'content'
    for (const word of new Set([naming.head, ...naming.nouns, ...(isForAny ? [anyField] : [])])) {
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
