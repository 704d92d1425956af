import { forEachLeaf, placeOf } from '../../../harness/core/json.ts'
import { templateOf } from '../../../harness/evidence/text.ts'
import { stepsOf, type Snapshot } from '../format.ts'
import { isRecordable, keyOf, worked, type Tried } from './chain.ts'

export interface Allowance {
  /** Calls that are kept for what they are answered, and not for code that they alone run. */
  total: number
  /** Of those, the plain ones for each field. */
  perPlace: number
}

const usualCall = 500
const longestCall = 5000

/** Which way a call took through the code. Without coverage, the form of its answer must tell. */
export function wayOf({ behaviour, points, outcome, paths }: Tried): string {
  const branches = points.flatMap(({ id, decision }) => (decision ? id : [])).sort()
  return `${behaviour.outcome} ${paths.length > 0} ${points.length > 0 ? branches.join() : templateOf(outcome.text.replace(/"[^"]*"/g, '""')).slice(0, 60)}`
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
  /** What an earlier snapshot sends and covers. With one, only new code and new fields get new calls. */
  readonly #old: { places: Set<string> | undefined; covered: Set<string> } | undefined
  readonly #calls = new Set<string>()
  readonly #seen = new Set<string>()
  readonly #counts = new Map<string, number>()
  #left: Allowance
  #isWide = true

  /** `covered` is shared between the skills, and grows. `schema` is the digest of the skill's own as it is now. */
  constructor(covered: Set<string>, allowance: Allowance, old?: Snapshot, schema = '') {
    this.#covered = covered
    this.#allowance = allowance
    this.#left = { ...allowance }
    const own = old?.sequences.flatMap(stepsOf).filter(({ skill }) => skill === old.skill) ?? []
    const places = old?.schema === schema ? undefined : new Set(own.flatMap(({ args }) => placesIn(args)))
    this.#old = old && { places, covered: new Set(covered) }
  }

  /** Each call that is explored around brings room of its own, so that the first cannot take it all. */
  makeRoom(range: 'wide' | 'close'): void {
    const { total, perPlace } = this.#allowance
    this.#left = range === 'wide' ? { total, perPlace } : { total: total / 4, perPlace: 1 }
    this.#isWide = range === 'wide'
    this.#counts.clear()
    if (range === 'wide') this.#calls.clear()
  }

  get isFull(): boolean {
    return this.#left.total <= 0
  }

  lacks = (ids: readonly string[]): boolean => ids.some((id) => !this.#covered.has(id))
  isNewCode = ({ points }: Tried): boolean => this.lacks(points.map(({ id }) => id))

  keeps(tried: Tried, place: string, isEdge = false): boolean {
    const key = keyOf(tried.step)
    if (!isRecordable(tried) || key.length > 3 * longestCall) return false
    if (!this.isNewCode(tried) && (this.#calls.has(key) || !this.#tellsMore(tried, place, isEdge)))
      return false
    this.note(tried, place)
    return true
  }

  /** Counts a call as kept. */
  note(tried: Tried, place: string): void {
    for (const { id } of tried.points) this.#covered.add(id)
    this.#calls.add(keyOf(tried.step))
    for (const mark of this.#marksOf(tried, place)) this.#seen.add(mark)
  }

  /** Whether an earlier snapshot has calls of this skill. */
  get isUpdate(): boolean {
    return this.#old !== undefined
  }

  #isCoveredByOld(tried: Tried): boolean {
    if (!this.#old) return false
    const { places, covered } = this.#old
    const hasNewField = places && worked(tried) && placesIn(tried.step.args).some((one) => !places.has(one))
    return !hasNewField && tried.points.every(({ id }) => covered.has(id))
  }

  #marksOf(tried: Tried, place: string): [way: string, answer: string] {
    const answer = worked(tried) ? JSON.stringify(tried.behaviour) : templateOf(tried.outcome.text)
    return [worked(tried) ? `${place} ${wayOf(tried)}` : wayOf(tried), `${place} ${answer}`]
  }

  #tellsMore(tried: Tried, place: string, isEdge: boolean): boolean {
    const size = JSON.stringify([tried.step.args, tried.behaviour]).length
    if (this.isFull || (size > longestCall && !isEdge) || this.#isCoveredByOld(tried)) return false
    // Room is in calls of a usual size, so that a table of small answers can be recorded whole.
    const cost = Math.min(Math.max(size / usualCall, 0.25), 2.5)
    const [way, answer] = this.#marksOf(tried, place)
    const kind = `${place} ${worked(tried)}`
    const count = this.#counts.get(kind) ?? 0
    const isPlain = !isEdge && this.#seen.has(way)
    const room = worked(tried) ? this.#left.perPlace : this.#isWide ? 0.25 : 0
    if (isPlain && (this.#seen.has(answer) || count >= room)) return false
    if (isPlain) this.#counts.set(kind, count + cost)
    this.#left.total -= cost
    return true
  }
}
