import type { CodePoint, Coverage, Decision } from '../core/coverage.ts'
import { placeOf, valueAt } from '../core/json.ts'
import { isEmptyResult, succeeded } from '../oracle/classifier.ts'
import { choicesOf, type Editor } from './editor.ts'
import { shapesOf } from './shapes.ts'
import type { Entry } from './types.ts'

/** Answers that echo their input in some new form would be new for ever. */
const maxShapes = { refusal: 24, line: 24, other: 120 }

export const isRealSuccess = ({ outcome }: Entry): boolean => succeeded(outcome) && !isEmptyResult(outcome)

/** Tells what a call was the first to show: code that ran, or else the shape of its answer and the files it touched. */
export class Feedback {
  readonly #coverage: Coverage
  readonly #seen = new Set<string>()
  readonly #guesses = new Map<Decision, number>()
  readonly #shapeCounts = new Map<string, number>()
  /** Whether the library's runtime tells what ran. */
  isMeasured = false

  constructor(coverage: Coverage) {
    this.#coverage = coverage
  }

  /** What has run since this was last asked. Code at the top of a module runs at each start, whatever is called. */
  async take(): Promise<CodePoint[]> {
    const points = (await this.#coverage.take()).filter(({ routine }) => routine)
    this.isMeasured ||= points.length > 0
    return points
  }

  isNew = ({ id }: CodePoint): boolean => !this.#seen.has(id)

  isOpen = ({ branches }: Decision): boolean => branches.some(this.isNew)

  /** A condition that names no field may depend on no input at all, so only the first skills to reach it try. */
  mayGuessAt(decision: Decision): boolean {
    const guesses = (this.#guesses.get(decision) ?? 0) + 1
    this.#guesses.set(decision, guesses)
    return guesses <= 2
  }

  creditCode(entry: Entry, points: readonly CodePoint[]): void {
    entry.points = points
    this.#coverage.attribute(entry.skill, points)
    for (const { id } of points) this.#credit(entry, id)
  }

  creditShape(entry: Entry, shape: string): void {
    const kind = shape.startsWith('refusal ') ? 'refusal' : shape.startsWith('line ') ? 'line' : 'other'
    const count = this.#shapeCounts.get(`${entry.skill} ${kind}`) ?? 0
    if (count < maxShapes[kind] && this.#credit(entry, `shape:${entry.skill} ${shape}`))
      this.#shapeCounts.set(`${entry.skill} ${kind}`, count + 1)
  }

  /** Its shapes, and which choices and links it was the first to succeed with. */
  creditAnswer(entry: Entry, editor: Editor | undefined): void {
    for (const shape of shapesOf(entry)) this.creditShape(entry, shape)
    if (!succeeded(entry.outcome)) return
    this.#credit(entry, `success:${entry.skill}`)
    if (!isRealSuccess(entry)) return
    this.#credit(entry, `success:${entry.skill} in substance`)
    for (const link of entry.links)
      if (editor?.suits(link)) this.#credit(entry, `link:${entry.skill} ${placeOf(link.at)}`)
    for (const field of editor?.inputs.fields ?? []) {
      const value = valueAt(entry.args, field.path)
      if (choicesOf(field).includes(value))
        this.#credit(entry, `choice:${entry.skill} ${placeOf(field.path)}=${value}`)
    }
  }

  /** Whether it got further into the library, which is what earns a skill more calls. */
  isProgress({ covers }: Entry): boolean {
    return covers.some(
      (feature) => !/^(?:link|choice):/.test(feature) && !(this.isMeasured && feature.startsWith('shape:')),
    )
  }

  #credit(entry: Entry, feature: string): boolean {
    if (this.#seen.has(feature)) return false
    this.#seen.add(feature)
    entry.covers.push(feature)
    return true
  }
}
