import type { EarlierCall } from '../../core/finding.ts'
import type { Field } from '../../core/inputs.ts'
import { valueAt } from '../../core/json.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { looksDestructive, looksReadOnly, creates } from '../effects.ts'
import { isIdentifier, nounsOf, parseKey } from '../names.ts'
import { isFragment, isNewIn } from '../new-records.ts'
import { valuesInArguments, valuesInResult, type ExtractedValue } from '../extraction.ts'
import { nounsFor, scoreOf } from './matching.ts'
import { namingOf, overlap, type Reference } from './reference.ts'

export interface Candidate {
  reference: Reference
  score: number
}

const keptPerWord = 32

/** Whether a result only repeats what was sent. */
function isEcho(extracted: ExtractedValue, sent: readonly ExtractedValue[]): boolean {
  const { key, value, holder } = extracted
  const isInProse = typeof holder === 'string'
  return (
    isFragment(extracted, sent) ||
    sent.some((given) => given.value === value && (isInProse || given.key === key))
  )
}

/** A thing of ours that a write has moved on, as from placed to paid, is what the next step needs. */
function isMovedOn(skill: Skill, { key, value }: ExtractedValue, before: readonly EarlierCall[]): boolean {
  return (
    !looksDestructive(skill) &&
    !looksReadOnly(skill) &&
    before.some(({ yields = [] }) => yields.some((made) => made.value === value)) &&
    (isIdentifier(parseKey(key).head) || String(value).length >= 4)
  )
}

/** The values seen in successful calls, for handing to other skills. */
export class Pool {
  readonly #byWord = new Map<string, Reference[]>()
  /** What has been seen that the run did not make. */
  readonly #existing = new Set<string>()
  readonly #firstBySource = new Map<string, Reference>()
  readonly #scratch: string

  constructor(scratch: string) {
    this.#scratch = scratch
  }

  /** The references in a successful call. It also notes in `call.yields` the ids that the call made. */
  learn(
    skill: Skill,
    call: EarlierCall,
    result: unknown,
    before: readonly EarlierCall[],
    author: 'user' | 'skillgate',
  ): Reference[] {
    const writes = mayWrite(skill)
    const sent = valuesInArguments(call.args)
    const madeBy = writes ? [...before, call] : []
    const describe = (extracted: ExtractedValue, from: Reference['from'], ours: boolean): Reference => {
      const { key, value, path } = extracted
      return { key, value, path, ...namingOf(skill, extracted, from), skill, from, ours, madeBy }
    }
    const returned = valuesInResult(result)
      .filter((extracted) => !isEcho(extracted, sent))
      .map((extracted) => describe(extracted, 'result', writes && isNewIn(skill, extracted, sent)))
    for (const reference of returned) this.#disownIfOld(reference)
    call.yields = returned
      .filter(({ ours, head }) => ours && isIdentifier(head))
      .map(({ key, value, path }) => ({
        key,
        value,
        path: valueAt(result, path) === value ? path : undefined,
      }))
    const given = sent
      .filter(
        (extracted) =>
          author === 'user' || (writes && (creates(skill) || isMovedOn(skill, extracted, before))),
      )
      .map((extracted) => describe(extracted, 'arguments', true))
    return [...returned, ...given]
  }

  #disownIfOld(reference: Reference): void {
    const { skill, key, value, nouns } = reference
    const identities = nouns.map((noun) => `${noun} ${value}`)
    reference.ours &&= creates(skill) || !identities.some((identity) => this.#existing.has(identity))
    // A `folder_id` that every new note has is where they are put.
    if (reference.ours && !overlap(nouns, nounsOf(skill))) {
      const source = `${skill.name} ${key}`
      const first = this.#firstBySource.get(source)
      if (!first) this.#firstBySource.set(source, reference)
      else if (first.value === value) first.ours = reference.ours = false
    }
    if (!reference.ours) for (const identity of identities) this.#existing.add(identity)
  }

  add(references: readonly Reference[]): void {
    for (const reference of references) {
      const kinds = [
        isIdentifier(reference.head) ? '#identifier' : [],
        String(reference.value).startsWith(this.#scratch) ? '#path' : [],
      ]
      for (const word of new Set([reference.head, ...reference.nouns, ...kinds.flat()])) {
        const kept = (this.#byWord.get(word) ?? []).filter(
          (other) => other.value !== reference.value || other.key !== reference.key || other.ours,
        )
        this.#byWord.set(word, [...kept, reference].slice(-keptPerWord))
      }
    }
  }

  /** What might go into a skill's field, best first. */
  candidates(skill: Skill, field: Field): Candidate[] {
    const nouns = nounsFor(skill, field)
    const general = field.role === 'path' ? ['#path'] : ['name', 'content']
    const words = [parseKey(field.name).head, ...nouns, '#identifier', ...general]
    // A thing that the run has made can be made anew, once a write has used it up.
    const rank = ({ score, reference }: Candidate): number =>
      score + (reference.ours ? (mayWrite(skill) ? 2.1 : 0.1) : 0)
    const ranked = [...new Set(words.flatMap((word) => this.#byWord.get(word) ?? []))]
      .filter((reference) => reference.skill.name !== skill.name)
      .map((reference) => ({ reference, score: scoreOf(field, nouns, reference, this.#scratch) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => rank(b) - rank(a))
    // A write gets a thing made anew, so many from one source would all come to the same.
    return distinctBySource(ranked, mayWrite(skill) && !looksReadOnly(skill) ? 2 : Infinity)
  }
}

function distinctBySource(candidates: readonly Candidate[], mostPerSource: number): Candidate[] {
  const taken = new Map<string, Set<unknown>>()
  return candidates.filter(({ reference: { skill, key, from, value } }) => {
    const source = `${skill.name} ${key} ${from}`
    const values = taken.get(source) ?? new Set()
    if (values.has(value) || values.size >= mostPerSource) return false
    taken.set(source, values.add(value))
    return true
  })
}
