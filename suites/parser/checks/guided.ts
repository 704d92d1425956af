import type { CodePoint } from '../../../harness/core/coverage.ts'
import { RandomSource } from '../../../harness/schema/random-source.ts'
import { isFailure } from '../judge.ts'
import { codeIn, editsWith, insertionOf } from '../kinds/edits.ts'
import type { Kind } from '../kinds/kind.ts'
import { plainValue } from '../kinds/valid.ts'
import { advance, begin, finish, generate, type Generated, type Recipe, type Stage } from '../samples.ts'
import { textPaths, type Original } from '../subjects.ts'
import { withText } from '../text/draft.ts'
import type { Trial } from '../trial.ts'
import { after, blame, playing } from './combinations.ts'

const randomStarts = 20
const samplesPerRun = 10
/** While coverage grows it goes on, up to this many times as long. */
const mostExtension = 4
const batchSize = 100
const mostSteps = 6
const mostPlanned = 200

const wordsAt = ({ constants = [] }: CodePoint): string[] =>
  constants.filter(
    (constant): constant is string =>
      typeof constant === 'string' && /^.{1,12}$/s.test(constant) && constant.isWellFormed(),
  )

/** Some of the values, plain and with each trap that the parser is known to get right. */
function startsOf({ parser, scores }: Trial, originals: Original[], rng: RandomSource): Stage[] {
  const plain = originals
    .filter(({ subject }) => !subject.isOwn || rng.chance(randomStarts / originals.length))
    .flatMap((original) => begin(original, parser.dialect) ?? [])
  const traps = playing('content', scores.passed()).flatMap((trap) => scores.mastered(trap))
  return [{ kind: plainValue, variant: 0 }, ...traps].flatMap((step) => after(plain, step))
}

/** Makes texts at random, and from those that ran code of the parser which no earlier one had. */
class Guide {
  readonly #trial: Trial
  readonly #rng: RandomSource
  readonly #starts: Stage[]
  readonly #kindsByPart: Kind[][]
  readonly #corpus: Recipe[] = []
  readonly #planned: Recipe[] = []
  readonly #seen = new Set<string>()
  /** The literals of the lines that have run, which are what the parser looks for. */
  readonly #constants = new Set<string>()
  #edits = editsWith([])

  constructor(trial: Trial, originals: Original[]) {
    this.#trial = trial
    this.#rng = new RandomSource(trial.context.seed, trial.parser.member)
    this.#starts = startsOf(trial, originals, this.#rng)
    const passed = trial.scores.passed()
    this.#kindsByPart = (['fault', 'style', 'style', 'wrapper'] as const).map((part) => playing(part, passed))
  }

  batch(): Generated[] {
    if (this.#starts.length === 0) return []
    return Array.from(
      { length: batchSize },
      () => this.#next() ?? this.#damaged(this.#rng.pick(this.#starts)!),
    )
  }

  /** Takes in what has run. It gives the points that are new. */
  async take(): Promise<CodePoint[]> {
    const found = (await this.#trial.context.coverage.take()).filter(({ id }) => !this.#seen.has(id))
    for (const { id } of found) this.#seen.add(id)
    for (const word of found.flatMap(wordsAt)) this.#constants.add(word)
    if (found.length > 0) this.#edits = editsWith([...this.#constants])
    return found
  }

  /** What these lines look for goes into the text that reached them. */
  plan(points: readonly CodePoint[], recipe = this.#starts[0]?.recipe): void {
    for (const word of new Set(points.flatMap(wordsAt))) {
      const step = { kind: insertionOf(word), variant: this.#rng.between(0, 9999) }
      if (recipe && this.#planned.length < mostPlanned)
        this.#planned.push({ ...recipe, steps: [...recipe.steps, step] })
    }
  }

  /** Finds, by halving, samples that run the points, and keeps them. */
  async keepCause(samples: readonly Generated[], points: readonly CodePoint[]): Promise<void> {
    if (points.length === 0) return
    if (samples.length === 1) {
      this.#corpus.push(samples[0]!.recipe)
      return this.plan(points, samples[0]!.recipe)
    }
    const half = samples.slice(0, samples.length >> 1)
    await this.#trial.send(half, () => false)
    const ran = new Set((await this.#trial.context.coverage.take()).map(({ id }) => id))
    await this.keepCause(
      half,
      points.filter(({ id }) => ran.has(id)),
    )
    await this.keepCause(
      samples.slice(half.length),
      points.filter(({ id }) => !ran.has(id)),
    )
  }

  #next(): Generated | undefined {
    const rng = this.#rng
    const planned = this.#planned.pop()
    if (planned) return generate(planned, this.#trial.parser.dialect)
    const roll = rng.fraction()
    if (roll < 0.55) return undefined
    const kept = rng.chance(0.7) ? rng.pick(this.#corpus) : undefined
    const recipe = kept ?? this.#damaged(rng.pick(this.#starts)!).recipe
    if (roll < 0.75) return this.#withCode(recipe)
    const steps = [
      ...recipe.steps.slice(0, mostSteps),
      { kind: this.#edits, variant: rng.between(0, 2 ** 30) },
    ]
    return generate({ ...recipe, steps }, this.#trial.parser.dialect)
  }

  /** Only where the string stands in the text as JSON writes it, since it then has one reading. */
  #withCode(recipe: Recipe): Generated | undefined {
    const path = this.#rng.pick(textPaths(recipe))
    const code = codeIn(this.#rng)
    const value = path && withText(recipe, path, code)
    const steps = recipe.steps.filter(({ kind }) => kind.part !== 'content')
    const sample =
      value &&
      generate(
        { ...recipe, value, steps: steps.length > 0 ? steps : [{ kind: plainValue, variant: 0 }] },
        this.#trial.parser.dialect,
      )
    return sample?.text.includes(JSON.stringify(code)) ? sample : undefined
  }

  #damaged(start: Stage): Generated {
    const rng = this.#rng
    let stage = start
    for (const kinds of this.#kindsByPart) {
      const kind = rng.pick(kinds)
      if (!kind || !rng.chance(0.6) || stage.recipe.steps.some((step) => step.kind === kind)) continue
      stage = advance(stage, { kind, variant: rng.between(0, 9999) }) ?? stage
    }
    return finish(stage)
  }
}

/** Several kinds at once, strings that hold code, and small edits, chosen by the seed and guided by coverage. */
export async function checkGuided(trial: Trial, originals: Original[]): Promise<void> {
  const guide = new Guide(trial, originals)
  const budget = trial.context.settings.runs * samplesPerRun
  guide.plan(await guide.take())
  for (let sent = 0, until = budget; sent < until && !trial.abandoned; sent += batchSize) {
    const samples = guide.batch()
    const failures = await trial.send(samples, isFailure)
    const found = await guide.take()
    if (
      found.length > 0 &&
      !failures.some(({ outcome }) => outcome.kind === 'crashed' || outcome.kind === 'timed-out')
    ) {
      await guide.keepCause(samples, found)
      until = Math.min(budget * mostExtension, Math.max(until, sent + budget))
    }
    const known = new Set(trial.reportedCodes())
    await trial.report(failures, (failure) => {
      // A defect that is already known would come back under a name that depends on the seed.
      const defect = blame(trial, failure, { id: 'combined' })
      if (failure.grade === 'exception') return defect
      return known.has(defect.code) ? undefined : { ...defect, place: defect.place && 'combined' }
    })
  }
}
