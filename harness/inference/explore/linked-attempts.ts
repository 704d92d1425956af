import type { Field, SkillInputs } from '../../core/inputs.ts'
import { valueAt, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { creates } from '../effects.ts'
import { strongMatch } from '../affinity.ts'
import { nounsOf, overlap, parseKey } from '../names.ts'
import { saysLacking } from '../../lexicon/failures.ts'
import { glossed } from '../../lexicon/glossary.ts'
import { namesLater } from '../../lexicon/meanings.ts'
import { confirmed, isScalar } from '../../schema/fields.ts'
import { plain, withScalar, type Attempt, type Link } from './attempt.ts'
import type { ScoredValue, Pool } from './pool.ts'

const maxFields = 24
const maxRanks = 4
const maxProducers = 6

/** Whether a field should take this value. */
type LinkRule = (field: Field, candidate: ScoredValue) => boolean

const hasLinks = ({ links }: Attempt): boolean => links.length > 0

/** Makes arguments that hold values from other calls. */
export class Linker {
  readonly #skill: Skill
  readonly #inputs: SkillInputs
  readonly #base: JsonObject
  readonly #pool: Pool
  readonly #candidates: Map<Field, ScoredValue[]>
  /** The path that should lead to something. A later one is usually where the result goes. */
  readonly #sourcePath: Field | undefined

  constructor(skill: Skill, inputs: SkillInputs, pool: Pool, base: JsonObject) {
    const isOpen = ({ path, role }: Field): boolean =>
      valueAt(base, path) !== undefined || (role === 'id' && path.length === 1)
    const fields = inputs.fields.filter((field) => isScalar(field) && isOpen(field)).slice(0, maxFields)
    this.#skill = skill
    this.#inputs = inputs
    this.#pool = pool
    this.#base = confirmed(inputs, base)
    this.#candidates = new Map(fields.map((field) => [field, pool.candidates(skill, field)]))
    this.#sourcePath = fields.find((field) => field.role === 'path' && this.#candidates.get(field)?.length)
  }

  /** The attempt in which only well-matched values are taken, if there are any. */
  likeliest(): Attempt[] {
    return [this.#link(this.#isStrong)].filter(hasLinks)
  }

  /** Ever looser matches, first with each field's best value and then with its next best. */
  *all(): Iterable<Attempt> {
    const rules: LinkRule[] = [
      this.#isStrong,
      (field) => field.required && (field.role === 'id' || field === this.#sourcePath),
      (field, { score }) => field.required && score >= 1 && !this.#isDestination(field),
      (field) => field.required && !this.#isDestination(field),
    ]
    for (let rank = 0; rank < maxRanks; rank++) {
      yield* rules.map((rule) => this.#link(rule, rank)).filter(hasLinks)
      if (rank === 0) yield* this.#fromEach(this.#producers())
    }
  }

  /** "It has no paragraphs" calls for a thing that `add_paragraph` has worked on. */
  fromProducersNamedIn(refusal: string): Attempt[] {
    const lacking = [...refusal.matchAll(saysLacking)].map(([noun]) => parseKey(noun).head)
    return this.#fromEach(this.#producers().filter((producer) => overlap(nounsOf(producer), lacking)))
  }

  /** The skills that gave the candidates, those that share a noun with this one first. */
  #producers(): Skill[] {
    const kinship = (producer: Skill): number => Number(overlap(nounsOf(producer), nounsOf(this.#skill)))
    const producers = new Set([...this.#candidates.values()].flat().map(({ known }) => known.skill))
    return [...producers].sort((a, b) => kinship(b) - kinship(a))
  }

  /** What one call took and gave belongs together: a file and its sheet, a project and its task. */
  #fromEach(producers: readonly Skill[]): Attempt[] {
    const fits: LinkRule = (field, { score }) =>
      score >= strongMatch && (field.required || this.#refers(field)) && !this.#isDestination(field)
    return producers
      .slice(0, 3 * maxProducers)
      .map((producer) =>
        this.#link((field, candidate) => candidate.known.skill === producer && fits(field, candidate)),
      )
      .filter(hasLinks)
      .slice(0, maxProducers)
  }

  #isStrong: LinkRule = (field, { score }) => score >= strongMatch && this.#refers(field)

  /** Whether the field names something that exists, and not something to be made. */
  #refers(field: Field): boolean {
    if (creates(this.#skill)) return field.role === 'id' && parseKey(field.name).nouns.length > 0
    const isName = /name|key/.test(glossed(field)) && !this.#isDestination(field)
    return field.role === 'id' || field === this.#sourcePath || isName
  }

  #isDestination(field: Field): boolean {
    const { head, nouns } = parseKey(field.name)
    const isNewName = nouns[0] === 'new' && /^(?:name|title|key)$/.test(head)
    return isNewName || (field.role === 'path' && field !== this.#sourcePath)
  }

  #link(rule: LinkRule, rank = 0): Attempt {
    const attempt = plain(this.#base)
    const isUnused = ({ known }: ScoredValue): boolean =>
      attempt.links.every((link) => link.known.value !== known.value)
    for (const [field, candidates] of this.#candidates) {
      const fitting = candidates.filter((candidate) => rule(field, candidate) && isUnused(candidate))
      const { known } = fitting[rank] ?? fitting.at(-1) ?? {}
      const args = known && withScalar(this.#inputs, attempt.args, field.path, known.value)
      if (!args) continue
      attempt.args = args
      attempt.links.push({ path: field.path, known })
    }
    return this.#inOnePlace(attempt)
  }

  /** A thing is found only where it was made, so a folder that its producer was given goes with it. */
  #inOnePlace(attempt: Attempt): Attempt {
    const roleOf = ({ path }: Link): unknown => this.#inputs.fields.find((field) => field.path === path)?.role
    const made = attempt.links.filter(({ known }) => known.ours)
    const thing =
      made.find((link) => roleOf(link) === 'id') ?? made.find(({ known }) => known.from === 'result')
    for (const { path, name, role } of thing ? this.#inputs.fields : []) {
      if (role !== 'path' || path === thing!.path || namesLater.test(glossed({ name }))) continue
      const known = this.#pool.givenWith(thing!.known, name)
      const args = known && withScalar(this.#inputs, attempt.args, path, known.value)
      if (!args) continue
      attempt = { args, links: [...attempt.links.filter((link) => link.path !== path), { path, known }] }
    }
    return attempt
  }
}
