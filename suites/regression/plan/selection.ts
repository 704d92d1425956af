import { forEachLeaf, placeOf } from '../../../harness/core/json.ts'
import { templateOf } from '../../../harness/evidence/text.ts'
import { stepsOf, type Snapshot } from '../format.ts'
import { brokeDown, keyOf, worked, type Tried } from './chain.ts'

export interface Allowance {
  /** Calls that are kept for what they are answered, and not for code that they alone run. */
  total: number
  /** Of those, the plain successes for each field. */
  perPlace: number
}

const longestArguments = 700
const longestBehaviour = 6000

/** Which way a call took through the code. Without coverage, the form of its answer must tell. */
export function wayOf({ behaviour, points, outcome }: Tried): string {
  const branches = points.flatMap(({ id, decision }) => (decision ? id : [])).sort()
  return `${behaviour.outcome} ${points.length > 0 ? branches.join() : templateOf(outcome.text.replace(/"[^"]*"/g, '""')).slice(0, 60)}`
}

function placesIn(args: unknown): string[] {
  const places: string[] = []
  forEachLeaf(args, (_, path) => places.push(placeOf(path)))
  return places
}

/** Decides which of the calls that were tried on one skill tell something that those kept so far do not. */
export class Selection {
  readonly #covered: Set<string>
  readonly #allowance: Allowance
  /** The fields that an earlier snapshot sends. With one, only new code and new fields get new calls. */
  readonly #oldPlaces: Set<string> | undefined
  readonly #hasNewSchema: boolean
  readonly #calls = new Set<string>()
  readonly #seen = new Set<string>()
  readonly #counts = new Map<string, number>()
  #total = 0
  #room: number

  /** `covered` is shared between the skills, and grows. */
  constructor(
    covered: Set<string>,
    allowance: Allowance,
    old?: { snapshot: Snapshot; hasNewSchema: boolean },
  ) {
    this.#covered = covered
    this.#allowance = allowance
    this.#room = allowance.total
    const own = old?.snapshot.sequences.flatMap(stepsOf).filter(({ skill }) => skill === old.snapshot.skill)
    this.#oldPlaces = own && new Set(own.flatMap(({ args }) => placesIn(args)))
    this.#hasNewSchema = old?.hasNewSchema ?? false
  }

  /** Each of a skill's bases brings room of its own, so that the first cannot take it all. */
  makeRoom(): void {
    this.#room = this.#total + this.#allowance.total
  }

  get isFull(): boolean {
    return this.#total >= this.#room
  }

  keeps(tried: Tried, place: string, isEdge = false): boolean {
    const key = keyOf(tried.step)
    if (
      tried.isLocal ||
      brokeDown(tried) ||
      tried.behaviour.outcome === 'withheld' ||
      key.length > 20 * longestArguments
    )
      return false
    const isNewCode = tried.points.some(({ id }) => !this.#covered.has(id))
    if (!isNewCode && (this.#calls.has(key) || !this.#tellsMore(tried, place, isEdge))) return false
    for (const { id } of tried.points) this.#covered.add(id)
    this.#calls.add(key)
    for (const mark of this.#marksOf(tried, place)) this.#seen.add(mark)
    return true
  }

  #marksOf(tried: Tried, place: string): [way: string, answer: string] {
    const answer = worked(tried) ? JSON.stringify(tried.behaviour) : templateOf(tried.outcome.text)
    return [worked(tried) ? `${place} ${wayOf(tried)}` : wayOf(tried), `${place} ${answer}`]
  }

  #tellsMore(tried: Tried, place: string, isEdge: boolean): boolean {
    const { args } = tried.step
    const old = this.#oldPlaces
    if (old && !(this.#hasNewSchema && worked(tried) && placesIn(args).some((one) => !old.has(one))))
      return false
    const isLarge =
      (JSON.stringify(args) ?? '').length > longestArguments ||
      JSON.stringify(tried.behaviour).length > longestBehaviour
    if (this.isFull || (isLarge && !isEdge)) return false
    const [way, answer] = this.#marksOf(tried, place)
    const count = this.#counts.get(place) ?? 0
    const isPlain = !isEdge && this.#seen.has(way)
    if (isPlain && (this.#seen.has(answer) || count >= (worked(tried) ? this.#allowance.perPlace : 1)))
      return false
    if (isPlain) this.#counts.set(place, count + 1)
    this.#total++
    return true
  }
}
