import type { EarlierCall } from '../../core/finding.ts'
import type { Field } from '../../core/inputs.ts'
import { valueAt } from '../../core/json.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { looksDestructive, looksReadOnly } from '../../evidence/destructive.ts'
import { creates, isIdentifier, nounsOf, parseKey } from '../../evidence/names.ts'
import { sightingsInArguments, sightingsInResult, type Sighting } from '../../evidence/sightings.ts'
import { isOwnFileName } from './last-resorts.ts'

/** A value that a successful call took or returned. */
export interface Reference extends Pick<Sighting, 'key' | 'value' | 'path'> {
  head: string
  /** What it may belong to, and of those what it most nearly does: in `tasks[0].id`, a task. */
  nouns: string[]
  kind: string[]
  skill: Skill
  from: 'arguments' | 'result'
  /** This run created it, or the user's case gave it. Nothing else is handed to a skill that may write. */
  ours: boolean
  /** The calls that made it, the last being the one it came from. */
  madeBy: EarlierCall[]
  /** Calling its skill again has been seen to give another like it. */
  remakable?: boolean
}

export interface Candidate {
  reference: Reference
  score: number
}

/** A name that matches, or a path for a path. */
export const strongMatch = 3
const keptPerWord = 32
const wrappers = /^(?:data|result|item|value|record|created|output|body|content|text|message)$/
/** Fields that name a thing without saying which kind. */
const pointers = /^(?:from|to|source|target|parent|query|q|search|keyword|term)$/

const overlap = (a: readonly string[], b: readonly string[]): boolean => a.some((word) => b.includes(word))

/** Whether a value in a write's result names what that write made, and not something that was there before. */
function isNewIn(
  skill: Skill,
  { key, value: named, path, holder }: Sighting,
  sent: readonly Sighting[],
): boolean {
  if (holder === undefined) return false
  const { head, nouns } = parseKey(key)
  const subject = nounsOf(skill)
  // `project: 'main'` in a new note is where it was put, and no thing of ours.
  const namesIt =
    isIdentifier(head) || subject.includes(head) || /^(?:name|title|path|file|filename|url|uri)$/.test(head)
  if (
    !namesIt &&
    !sent.some(({ value }) => String(value).length >= 4 && String(named).includes(String(value)))
  )
    return false
  // `owner_id` in a new note is somebody else's id.
  if (nouns.length > 0 && !overlap(nouns, subject) && !(creates(skill) && isOnlyIdentifier(holder)))
    return false
  const held = typeof holder === 'string' ? [holder] : Object.values(holder ?? {})
  const showsOurText = sent.some(
    ({ value }) =>
      typeof value === 'string' &&
      value.length >= 4 &&
      held.some((item) => typeof item === 'string' && item.includes(value)),
  )
  if (typeof holder === 'string') return creates(skill) && !holder.trim().includes('\n', 200)
  const isTheResult = path
    .slice(0, -1)
    .every(
      (step) => typeof step === 'string' && (wrappers.test(step) || subject.includes(parseKey(step).head)),
    )
  return showsOurText || (creates(skill) && isTheResult)
}

/** `{ visit: 7 }` from `book_visit` is a visit's id. */
function keyInResult(skill: Skill, { key, value }: Sighting): ReturnType<typeof parseKey> {
  const { head, nouns } = parseKey(key)
  const isId = nouns.length === 0 && nounsOf(skill).includes(head) && /^[\w-]*\d[\w-]*$/.test(String(value))
  return isId ? { head: 'id', nouns: [head] } : { head, nouns }
}

function isOnlyIdentifier(holder: unknown): boolean {
  const keys = Object.keys(holder ?? {}).filter((key) => isIdentifier(parseKey(key).head))
  return (
    keys.length <= 1 && !keys.some((key) => /user|owner|account|customer|org|team|tenant|request/i.test(key))
  )
}

function scoreOf(field: Field, fieldNouns: readonly string[], reference: Reference, scratch: string): number {
  const { head, nouns } = parseKey(field.name)
  const names = isIdentifier(reference.head) || reference.head === 'name' || reference.head === 'title'
  const isPath = String(reference.value).startsWith(scratch)
  if (field.role === 'path' && isPath)
    return strongMatch + Number(head === reference.head) + Number(overlap(fieldNouns, reference.kind)) / 2
  const related = overlap(fieldNouns, reference.kind) ? 2 : Number(overlap(fieldNouns, reference.nouns))
  // A thing that another skill has added to, such as a cart with an item, gets further than a new one.
  const isFilled = reference.from === 'arguments' && reference.madeBy.length > 1 && creates(reference.skill)
  if (reference.key === field.name && isFilled && (nouns.length > 0 || !names)) return strongMatch + 2.5
  if (head === reference.head) return strongMatch + related
  if (names && reference.nouns.includes(head)) return strongMatch + (isIdentifier(reference.head) ? 1 : 0.5)
  if ((isIdentifier(head) || field.role === 'id') && isIdentifier(reference.head)) return 2 + related
  if (names && reference.nouns.some((noun) => head === noun + reference.head)) return strongMatch
  if (names && pointers.test(head)) return 1 + related / 2
  return field.role === 'text' &&
    reference.from === 'arguments' &&
    /^(?:content|text|body)$/.test(reference.head)
    ? 0.5
    : 0
}

/** The values seen in successful calls, for handing to other skills. */
export class Pool {
  readonly #byWord = new Map<string, Reference[]>()
  readonly #existing = new Set<string>()
  readonly #scratch: string

  constructor(scratch: string) {
    this.#scratch = scratch
  }

  /** Reads a successful call. `trusted` says that the user wrote its arguments. */
  learn(
    skill: Skill,
    call: EarlierCall,
    result: unknown,
    before: readonly EarlierCall[],
    trusted: boolean,
  ): Reference[] {
    const writes = mayWrite(skill)
    const sent = sightingsInArguments(call.args)
    const madeBy = writes ? [...before, call] : []
    const describe = (sighting: Sighting, from: Reference['from'], ours: boolean): Reference => {
      const { head, nouns } = from === 'result' ? keyInResult(skill, sighting) : parseKey(sighting.key)
      const parents = sighting.path
        .slice(0, -1)
        .flatMap((step) => (typeof step === 'string' && step !== sighting.key ? parseKey(step).head : []))
        .filter((word) => !wrappers.test(word))
      const { key, value, path } = sighting
      return {
        key,
        value,
        path,
        head,
        nouns: nouns.length > 0 ? nouns : [...parents, ...nounsOf(skill)],
        kind: [nouns, parents.slice(-1), nounsOf(skill)].find((words) => words.length > 0) ?? [],
        skill,
        from,
        ours,
        madeBy,
      }
    }
    const returned = sightingsInResult(result)
      .filter(
        ({ key, value, holder }) =>
          !sent.some((given) => given.value === value && (given.key === key || typeof holder === 'string')),
      )
      .map((sighting) => describe(sighting, 'result', writes && isNewIn(skill, sighting, sent)))
    for (const reference of returned) {
      const identities = reference.nouns.map((noun) => `${noun} ${reference.value}`)
      reference.ours &&= creates(skill) || !identities.some((identity) => this.#existing.has(identity))
      if (!reference.ours) for (const identity of identities) this.#existing.add(identity)
    }
    call.yields = returned
      .filter(({ ours, head }) => ours && isIdentifier(head))
      .map(({ key, value, path }) => ({
        key,
        value,
        path: valueAt(result, path) === value ? path : undefined,
      }))
    // A thing of ours that a write has moved on, as from placed to paid, is what the next step needs.
    const isMovedOn = ({ key, value }: Sighting): boolean =>
      !looksDestructive(skill) &&
      !looksReadOnly(skill) &&
      before.some(({ yields = [] }) => yields.some((made) => made.value === value)) &&
      (isIdentifier(parseKey(key).head) || String(value).length >= 4)
    const given = sent
      .filter((sighting) => trusted || (writes && (creates(skill) || isMovedOn(sighting))))
      .map((sighting) => describe(sighting, 'arguments', true))
    return [...returned, ...given]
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
    const { head, nouns } = parseKey(field.name)
    const fieldNouns = nouns.length > 0 ? nouns : nounsOf(skill)
    const words = [
      head,
      ...fieldNouns,
      '#identifier',
      ...(field.role === 'path' ? ['#path'] : ['name', 'content']),
    ]
    const isSafe = ({ ours, nouns: kinds, value, head: kind, from }: Reference): boolean => {
      // Note 3 is ours, but user 3 is not.
      const couldNameAnother =
        isIdentifier(kind) &&
        String(value).length < 8 &&
        /^\D*\d+$|^.{1,3}$/.test(String(value)) &&
        !overlap([head, ...fieldNouns], kinds) &&
        fieldNouns.length > 0
      const isOurPath =
        String(value).startsWith(this.#scratch) || (from === 'arguments' && isOwnFileName(value))
      return ours && !couldNameAnother && (field.role !== 'path' || isOurPath)
    }
    const taken = new Map<string, Set<unknown>>()
    const isChanger = mayWrite(skill) && !looksReadOnly(skill)
    return [...new Set(words.flatMap((word) => this.#byWord.get(word) ?? []))]
      .filter((reference) => reference.skill.name !== skill.name && (!mayWrite(skill) || isSafe(reference)))
      .map((reference) => ({ reference, score: scoreOf(field, fieldNouns, reference, this.#scratch) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || Number(b.reference.ours) - Number(a.reference.ours))
      .filter(({ reference }) => {
        // A write gets a thing made anew, so many from one source would all come to the same.
        const source = `${reference.skill.name} ${reference.key} ${reference.from}`
        const values = taken.get(source) ?? new Set()
        if (values.has(reference.value) || (isChanger && values.size >= 2)) return false
        taken.set(source, values.add(reference.value))
        return true
      })
  }
}
