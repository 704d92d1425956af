import type { EarlierCall } from '../../core/finding.ts'
import type { Field, SkillInputs } from '../../core/inputs.ts'
import { valueAt, type JsonObject } from '../../core/json.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { groupBy } from '../../evidence/groups.ts'
import { namesRecord } from '../../lexicon/fields.ts'
import { looksDestructive, looksReadOnly, creates } from '../effects.ts'
import { affinity, isPath, named, nounsFor, strongMatch } from '../affinity.ts'
import { isIdentifier, nounsOf, overlap, parseKey } from '../names.ts'
import { withScalar, type KnownValue } from './attempt.ts'
import { isFragment, isNewIn } from '../new-records.ts'
import { valuesInArguments, valuesInResult, type ExtractedValue } from '../extraction.ts'

export interface ScoredValue {
  known: KnownValue
  score: number
}

const keptPerWord = 32
const maxOtherRecords = 24
const neighbourCount = 5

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

/** A thing that another skill has added to, such as a cart with an item, gets further than a new one. */
function isFilledFor({ name }: Field, { key, head, from, madeBy, skill }: KnownValue): boolean {
  const isBareName = parseKey(name).nouns.length === 0 && (isIdentifier(head) || namesRecord.test(head))
  return key === name && !isBareName && from === 'arguments' && madeBy.length > 1 && creates(skill)
}

const sourceOf = ({ skill, key, from }: KnownValue): string => `${skill.name} ${key} ${from}`

/** A long listing must not crowd out the one value that a creating skill gave, so the commonest source gives way. */
function withRoom(values: KnownValue[]): KnownValue[] {
  if (values.length < keptPerWord) return values
  const [commonest] = [...groupBy(values, sourceOf).values()].sort((a, b) => b.length - a.length)
  return values.filter((value) => value !== commonest![0])
}

/** The ids that follow this one, where records are numbered. */
function neighboursOf(id: unknown): string[] {
  const [, stem = '', digits] = /^(\D*(?:\d+\D)?)(\d{1,9})$/.exec(String(id)) ?? []
  if (!digits) return []
  return Array.from(
    { length: neighbourCount },
    (_, step) => stem + String(Number(digits) + step + 1).padStart(digits.length, '0'),
  )
}

/** The values seen in successful calls, for handing to other skills. */
export class Pool {
  readonly #byWord = new Map<string, KnownValue[]>()
  readonly #bySource = new Map<string, KnownValue[]>()
  /** What has been seen that the run did not make. */
  readonly #existing = new Set<string>()
  readonly #firstBySource = new Map<string, KnownValue>()
  readonly #scratch: string

  constructor(scratch: string) {
    this.#scratch = scratch
  }

  /** The values in a successful call. It also notes in `call.yields` the ids that the call made. */
  learn(
    skill: Skill,
    call: EarlierCall,
    result: unknown,
    before: readonly EarlierCall[],
    author: 'user' | 'skillgate',
  ): KnownValue[] {
    const writes = mayWrite(skill)
    const sent = valuesInArguments(call.args)
    const madeBy = writes ? [...before, call] : []
    const describe = (extracted: ExtractedValue, from: KnownValue['from'], ours: boolean): KnownValue => ({
      ...named(skill, from, extracted),
      ours,
      madeBy,
    })
    const returned = valuesInResult(result)
      .filter((extracted) => !isEcho(extracted, sent))
      .map((extracted) => describe(extracted, 'result', writes && isNewIn(skill, extracted, sent)))
    for (const known of returned)
      this.#disownIfOld(known, typeof result === 'string' && result.includes('\n', 200))
    call.yields = returned
      .filter(({ ours, head }) => ours && isIdentifier(head))
      .map(({ key, value, path }) => ({
        key,
        value,
        path: valueAt(result, path) === value ? path : undefined,
      }))
    const movedOn = writes ? sent.filter((extracted) => isMovedOn(skill, extracted, before)) : []
    // The folder in which a thing was moved on is where it still is.
    const given = sent
      .filter(
        (each) =>
          author === 'user' ||
          (writes && creates(skill)) ||
          movedOn.includes(each) ||
          (movedOn.length > 0 && isPath(each)),
      )
      .map((extracted) => describe(extracted, 'arguments', true))
    return [...returned, ...given]
  }

  #disownIfOld(known: KnownValue, isInLongProse: boolean): void {
    const { skill, key, value, nouns } = known
    const identities = nouns.map((noun) => `${noun} ${value}`)
    known.ours &&= creates(skill) || !identities.some((identity) => this.#existing.has(identity))
    // A `folder_id` that every new note has is where they are put, and an id that opens each answer was there before.
    if (known.ours && (isInLongProse || !overlap(nouns, nounsOf(skill)))) {
      const source = `${skill.name} ${key}`
      const first = this.#firstBySource.get(source)
      if (!first) this.#firstBySource.set(source, known)
      else if (first.value === value) first.ours = known.ours = false
    }
    if (!known.ours) for (const identity of identities) this.#existing.add(identity)
  }

  add(values: readonly KnownValue[]): void {
    for (const known of values) {
      this.#bySource.set(sourceOf(known), [...this.like(known), known].slice(-keptPerWord))
      const kinds = [
        isIdentifier(known.head) ? '#identifier' : [],
        // A path that a read only mentions may be anyone's.
        isPath(known) && (known.ours || String(known.value).startsWith(this.#scratch)) ? '#path' : [],
      ]
      for (const word of new Set([known.head, ...known.nouns, ...kinds.flat()])) {
        const kept = (this.#byWord.get(word) ?? []).filter(
          (other) => other.value !== known.value || other.key !== known.key || other.ours,
        )
        this.#byWord.set(word, [...withRoom(kept), known])
      }
    }
  }

  /** The values that came from where this one did, in this instance of the library or another. */
  like(known: KnownValue): KnownValue[] {
    return this.#bySource.get(sourceOf(known)) ?? []
  }

  /** The argument of this name in the call that gave the value. */
  givenWith(known: KnownValue, key: string): KnownValue | undefined {
    return this.like({ ...known, key, from: 'arguments' }).find(({ madeBy }) => madeBy === known.madeBy)
  }

  /** A read's arguments for each other record that is known of. One with a field missing often breaks a handler. */
  otherRecords(skill: Skill, inputs: SkillInputs, args: JsonObject): JsonObject[] {
    const valuesFor = (field: Field): (string | number)[] => [
      ...this.candidates(skill, field)
        .filter(({ score }) => score >= strongMatch)
        .map(({ known }) => known.value),
      ...(field.role !== 'time' && field.role !== 'other' && !mayWrite(skill)
        ? neighboursOf(valueAt(args, field.path))
        : []),
    ]
    return inputs.fields
      .filter(({ path, schema }) => path.length === 1 && !schema.enum && valueAt(args, path) !== undefined)
      .flatMap((field) =>
        [...new Set(valuesFor(field))]
          .filter((value) => value !== valueAt(args, field.path))
          .map((value) => withScalar(inputs, args, field.path, value)),
      )
      .filter((other) => other !== undefined)
      .slice(0, maxOtherRecords)
  }

  /** What might go into a skill's field, best first. */
  candidates(skill: Skill, field: Field): ScoredValue[] {
    const general = field.role === 'path' ? ['#path'] : ['name', 'content']
    const words = [parseKey(field.name).head, ...nounsFor(skill, field), '#identifier', ...general]
    // A thing that the run has made can be made anew, once a write has used it up.
    const rank = ({ score, known }: ScoredValue): number =>
      score + (known.ours ? (mayWrite(skill) ? 2.1 : 0.1) : 0)
    const scoreOf = (known: KnownValue): number =>
      field.role !== 'path' && isFilledFor(field, known) ? strongMatch + 2.5 : affinity(skill, field, known)
    const ranked = [...new Set(words.flatMap((word) => this.#byWord.get(word) ?? []))]
      .filter((known) => known.skill.name !== skill.name)
      .map((known) => ({ known, score: scoreOf(known) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => rank(b) - rank(a))
    // A write gets a thing made anew, so many from one source would all come to the same.
    return distinctBySource(ranked, mayWrite(skill) && !looksReadOnly(skill) ? 2 : Infinity)
  }
}

function distinctBySource(candidates: readonly ScoredValue[], mostPerSource: number): ScoredValue[] {
  const taken = new Map<string, Set<unknown>>()
  return candidates.filter(({ known }) => {
    const values = taken.get(sourceOf(known)) ?? new Set()
    if (values.has(known.value) || values.size >= mostPerSource) return false
    taken.set(sourceOf(known), values.add(known.value))
    return true
  })
}
