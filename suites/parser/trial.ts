import type { Context } from './codes.ts'
import { defectOf, findingOf, shapeOf, type Culprit, type Defect } from './defects.ts'
import { examine, type Result } from './examiner.ts'
import { isFailure, type Grade } from './judge.ts'
import { unreadable } from './kinds/hostile.ts'
import type { Parser } from './parsers.ts'
import { generate, withoutRepeats, type Generated, type Recipe, type Sample } from './samples.ts'
import { Scores } from './scores.ts'
import { shrink } from './shrink.ts'

/** Names the defect that a failure shows, or nothing when it is no news. */
export type Blame = (failure: Result<Generated>) => Defect | undefined

const keyOf = ({ code, place }: Defect): string => place ?? code
/** Each try at one costs a deadline or a restart, so it is not shrunk. */
export const isStall = ({ grade }: Result): boolean => grade === 'hang' || grade === 'crash'

/** One parser's run: sends samples, keeps the scores, and reports each defect once, shrunk. */
export class Trial {
  readonly context: Context
  readonly parser: Parser
  readonly scores = new Scores()
  readonly #reported = new Map<string, Defect>()
  readonly #misreadings = new Map<string, Defect>()
  #fallback: string | undefined
  /** Why the engine sends the parser nothing more. */
  abandoned: string | undefined

  constructor(context: Context, parser: Parser) {
    this.context = context
    this.parser = parser
  }

  generate(recipes: Recipe[]): Generated[] {
    return withoutRepeats(recipes.map((recipe) => generate(recipe, this.parser.dialect)))
  }

  /** The results that `keeps` wants, of the samples that were let through. */
  send<Tried extends Sample>(
    samples: Iterable<Tried>,
    keeps: (grade: Grade) => boolean = () => true,
  ): Promise<Result<Tried>[]> {
    return examine(this.context, this.parser, samples, ({ sample, outcome, grade }) => {
      if (outcome.kind === 'withheld') this.abandoned = outcome.text
      else this.context.count(1, sample.subject.isOwn ? sample.subject.name : undefined)
      return grade !== 'withheld' && keeps(grade)
    })
  }

  /** Sends the samples, and reports what fails. */
  async check(samples: Iterable<Generated>, blame: Blame): Promise<void> {
    await this.report(await this.send(samples, isFailure), blame)
  }

  defectOf(failure: Result, kind: Culprit): Defect {
    if (kind === unreadable && failure.grade === 'wrong') this.#fallback ??= shapeOf(failure)
    // From a parser that is silent on nothing else, null for "null" is a missing check for an object.
    const isNull = failure.grade === 'vanished' && failure.sample.text === 'null'
    if (isNull && !this.reportedCodes().includes('call-vanished')) return { code: 'non-object-parsed' }
    const defect = defectOf(failure, kind, this.#fallback)
    if (defect.code !== 'text-misread') return defect
    // However differently a kind is misread from one text to the next, that is one finding.
    if (!this.#misreadings.has(kind.id)) this.#misreadings.set(kind.id, defect)
    return this.#misreadings.get(kind.id) ?? defect
  }

  reportedCodes(): Defect['code'][] {
    return Array.from(this.#reported.values(), ({ code }) => code)
  }

  async report(results: Result<Generated>[], blame: Blame): Promise<void> {
    for (const failure of results) {
      const defect = isFailure(failure.grade) && blame(failure)
      if (!defect || this.#reported.has(keyOf(defect))) continue
      const shown = isStall(failure) ? failure : await this.#reproduce(failure, blame, keyOf(defect))
      if (!shown) continue
      this.#reported.set(keyOf(defect), defect)
      const given = shown.sample.recipe.steps.map(({ kind }) => kind.title).join(' + ')
      this.context.report(findingOf(defect, shown, this.parser, given))
    }
  }

  async #reproduce(
    failure: Result<Generated>,
    blame: Blame,
    key: string,
  ): Promise<Result<Generated> | undefined> {
    const firstFailing = async (samples: Generated[]): Promise<Result<Generated> | undefined> => {
      const [first] = await examine(this.context, this.parser, samples, (result) => {
        const defect = result.grade === failure.grade ? blame(result) : undefined
        return defect !== undefined && keyOf(defect) === key
      })
      return first
    }
    const again = await firstFailing([failure.sample])
    return again && shrink(again, this.parser.dialect, firstFailing)
  }
}
