import type { CodePoint, Coverage, Decision } from '../core/coverage.ts'
import { placeOf, valueAt } from '../core/json.ts'
import { isEmptyResult, succeeded } from '../oracle/classifier.ts'
import { choicesOf } from './fields.ts'
import type { Mutator } from './mutator.ts'
import { shapesOf } from './shapes.ts'
import type { Entry } from './types.ts'

/** Answers that echo their input in some new form would be new for ever. */
const maxShapes = { refusal: 24, line: 24, other: 120 }
const maxOwners = 3
const maxSteps = 40

export const isRealSuccess = ({ outcome }: Entry): boolean => succeeded(outcome) && !isEmptyResult(outcome)

/** Tells what a call was the first to show: code that ran, or else the shape of its answer and the files it touched. */
export class Feedback {
  readonly #coverage: Coverage
  readonly #seen = new Set<string>()
  readonly #tries = new Map<Decision | number, number>()
  readonly #reachers = new Map<Decision, Set<string>>()
  readonly #shapeCounts = new Map<string, number>()
  #disregarded: CodePoint[] = []
  /** Whether the library's runtime tells what ran. */
  isMeasured = false

  constructor(coverage: Coverage) {
    this.#coverage = coverage
  }

  /** What has run since this was last asked. Code at the top of a module runs at each start, whatever is called. */
  async take(): Promise<CodePoint[]> {
    const points = (await this.#coverage.take(true)).filter(({ routine }) => routine)
    const disregarded = new Set(this.#disregarded.splice(0))
    this.isMeasured ||= points.length > 0
    return points.filter((point) => !disregarded.has(point))
  }

  /** Leaves these out of the next `take`. */
  disregard(points: readonly CodePoint[]): void {
    this.#disregarded = [...this.#disregarded, ...points]
  }

  isNew = ({ id }: CodePoint): boolean => !this.#seen.has(id)

  isOpen = ({ branches }: Decision): boolean => branches.some(this.isNew)

  /** Code that many operations run through, such as a check of the path, is no reason to go on with any one of them. */
  isCommon = (decision: Decision): boolean => (this.#reachers.get(decision)?.size ?? 0) > maxOwners

  noteReach(operation: string, decisions: Iterable<Decision>): void {
    for (const decision of decisions)
      this.#reachers.set(decision, (this.#reachers.get(decision) ?? new Set<string>()).add(operation))
  }

  /** A condition may depend on no input at all, above all one that names no field, so only the first to reach it try. */
  mayTry(decision: Decision, namesField: boolean): boolean {
    const tries = this.#tries.get(decision) ?? 0
    const may = tries < (namesField ? 3 : 1)
    this.#tries.set(decision, tries + Number(may))
    return may
  }

  /** Each place where numbers are compared is steered to its bound by the first few calls to reach it. */
  maySteer = (site: number): boolean =>
    this.#tries.set(site, (this.#tries.get(site) ?? 0) + 1).get(site)! <= 2

  creditCode(entry: Entry, points: readonly CodePoint[]): void {
    entry.points = points
    this.#coverage.attribute(entry.skill, points)
    for (const { id } of points) this.#credit(entry, id)
  }

  creditShape(entry: Entry, mutator: Mutator | undefined, shape: string): void {
    const name = mutator?.operation.name ?? entry.skill
    const kind = shape.startsWith('refusal ') ? 'refusal' : shape.startsWith('line ') ? 'line' : 'other'
    const count = this.#shapeCounts.get(`${name} ${kind}`) ?? 0
    if (count < maxShapes[kind] && this.#credit(entry, `shape:${name} ${shape}`))
      this.#shapeCounts.set(`${name} ${kind}`, count + 1)
  }

  /** A refusal that got further than the one that it was to mend, though maybe through code that has run before. */
  creditStep(entry: Entry, { operation: { name } }: Mutator): void {
    for (let step = 0; step < maxSteps && !this.#credit(entry, `step:${name} ${step}`); step++);
  }

  /** A success with one value of a table. */
  creditChoice(entry: Entry, { operation: { name } }: Mutator): void {
    const { changed = [], args } = entry
    if (isRealSuccess(entry))
      this.#credit(entry, `choice:${name} ${placeOf(changed)}=${valueAt(args, changed)}`)
  }

  /** Its shapes, and which choices and links it was the first to succeed with. */
  creditAnswer(entry: Entry, mutator: Mutator | undefined): void {
    for (const shape of shapesOf(entry)) this.creditShape(entry, mutator, shape)
    if (!succeeded(entry.outcome)) return
    const name = mutator?.operation.name ?? entry.skill
    this.#credit(entry, `success:${name}`)
    if (!isRealSuccess(entry)) return
    this.#credit(entry, `success:${name} in substance`)
    for (const link of entry.links)
      if (mutator?.suits(link)) this.#credit(entry, `link:${name} ${placeOf(link.at)}`)
    for (const field of mutator?.fields ?? []) {
      const value = valueAt(entry.args, field.path)
      if (choicesOf(field).includes(value))
        this.#credit(entry, `choice:${name} ${placeOf(field.path)}=${value}`)
    }
  }

  /** Whether it got further into the library, which is what earns a skill more calls. */
  isProgress({ covers }: Entry): boolean {
    return covers.some(
      (feature) =>
        !/^(?:link|choice|edge):/.test(feature) && !(this.isMeasured && feature.startsWith('shape:')),
    )
  }

  #credit(entry: Entry, feature: string): boolean {
    if (this.#seen.has(feature)) return false
    this.#seen.add(feature)
    entry.covers.push(feature)
    return true
  }
}
