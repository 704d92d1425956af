import type { FindingDraft } from '../../harness/core/finding.ts'
import type { Sequence, StepResult } from '../../harness/core/sequence.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { plural } from '../../harness/evidence/text.ts'
import { RandomSource } from '../../harness/schema/random-source.ts'
import { lineageOf, sequenceFrom, type History } from '../../harness/search/history.ts'
import { replaceMarks } from '../../harness/search/marks.ts'
import type { Entry } from '../../harness/search/types.ts'
import {
  evidenceOf,
  runSequence,
  shrinkCall,
  shrinkSequence,
  type Counterexample,
} from '../../harness/sequence/index.ts'

/** A defect that was seen once, on the state that the search had built. */
export interface Suspect {
  draft: FindingDraft
  /** The calls that show it, in order. */
  last: readonly Entry[]
  /** The one that the finding is about, if that is not the last. */
  about?: Entry
  /** What the finding gains from a run that shows it. The run ends with the `last` calls. */
  shows(results: readonly StepResult[]): Partial<FindingDraft> | undefined
}

/** Each try on a fresh state costs a restart, so they are shared out. */
const maxResets = 12
const resetsPerSuspect = 5
const mostChanges = 30
const maxArgumentTries = 30

/** Makes each suspect's calls again on a fresh state, and reports those that show again, with as few steps as it can. */
export class Confirmer {
  readonly #context: SuiteContext
  readonly #history: History
  #resets = 0
  #serial = 0

  constructor(context: SuiteContext, history: History) {
    this.#context = context
    this.#history = history
  }

  async reportAll(suspects: readonly Suspect[]): Promise<void> {
    if (suspects.length === 0) return
    await this.#context.reset()
    const doubtful: Suspect[] = []
    const needOthers: Suspect[] = []
    const tryWith = async (
      suspect: Suspect,
      steps: readonly Entry[],
      otherwise: Suspect[],
    ): Promise<void> => {
      const found = await this.#try(suspect, renamed(sequenceFrom(steps), this.#serial++), false)
      if (found) this.#report(suspect, await this.#simplified(suspect, found))
      else otherwise.push(suspect)
    }
    // Their names differ, so one fresh state serves for the first tries of all.
    for (const suspect of suspects) {
      if (suspect.last.length > 1) needOthers.push(suspect)
      else await tryWith(suspect, suspect.last, needOthers)
    }
    for (const suspect of needOthers) {
      const steps = [...new Set([...suspect.last.flatMap(lineageOf), ...suspect.last])]
      if (steps.length === 1) doubtful.push(suspect)
      else
        await tryWith(
          suspect,
          steps.sort((one, other) => one.index - other.index),
          doubtful,
        )
    }
    for (const suspect of doubtful) await this.#retry(suspect)
  }

  /** With the writes that touched the same records, and then with every write before it. */
  async #retry(suspect: Suspect): Promise<void> {
    const { last } = suspect
    if (last.length > 1) {
      const found = this.#resets < maxResets && (await this.#try(suspect, sequenceFrom(last), true))
      return found ? this.#report(suspect, found) : undefined
    }
    const near = [...new Set(last.flatMap((entry) => this.#history.leadingTo(entry, mostChanges)))].filter(
      (entry) => !last.includes(entry),
    )
    const whole = this.#history
      .tourOf(last)
      .filter((entry) => !last.includes(entry) && entry.index < last[0]!.index)
    for (const before of [near.sort((one, other) => one.index - other.index), whole]) {
      if (this.#resets >= maxResets) break
      const found = await this.#try(suspect, sequenceFrom([...before, ...last]), true)
      if (found) return this.#report(suspect, await this.#shortened(suspect, found))
    }
    const { skill, args: input, outcome } = last.at(-1)!
    const { draft } = suspect
    if (!['crash', 'hang', 'raw-error'].includes(draft.code)) return
    this.#context.report({
      ...draft,
      skill,
      input,
      observed: outcome.text,
      place: `${draft.place}?`,
      severity: 'warning',
      message: `${draft.message} It was not seen again on a fresh state.`,
    })
  }

  async #run(sequence: Sequence, resets: boolean): Promise<StepResult[]> {
    if (resets) {
      this.#resets++
      await this.#context.reset()
    }
    return runSequence(this.#context.library, sequence)
  }

  async #try(suspect: Suspect, sequence: Sequence, resets: boolean): Promise<Counterexample | undefined> {
    const results = await this.#run(sequence, resets)
    return suspect.shows(results) && { sequence, results }
  }

  async #shortened(suspect: Suspect, found: Counterexample): Promise<Counterexample> {
    const maxRuns = Math.min(resetsPerSuspect, maxResets - this.#resets)
    if (suspect.draft.code === 'hang') return found
    const fails = (results: StepResult[]): boolean => suspect.shows(results) !== undefined
    return shrinkSequence((sequence) => this.#run(sequence, true), found, fails, { maxRuns })
  }

  /** The last call with simpler arguments, tried on the state that its forerunners left. */
  async #simplified(suspect: Suspect, found: Counterexample): Promise<Counterexample> {
    const { library, inputs } = this.#context
    const last = found.results.at(-1)!
    const { skill } = last.call
    if (suspect.last.length > 1 || ['crash', 'hang', 'undeclared-constraint'].includes(suspect.draft.code))
      return found
    const retry = async (args: unknown): Promise<StepResult | undefined> => {
      // Only whole fields are dropped, since the values of the others tie it to its forerunners.
      if (Object.keys(args ?? {}).length >= Object.keys(last.call.args ?? {}).length) return undefined
      const result = { call: { skill, args }, outcome: await library.call({ skill, args }) }
      return suspect.shows([result]) && result
    }
    const options = { inputs: inputs(library.skill(skill)!), maxRuns: maxArgumentTries }
    return { ...found, results: found.results.with(-1, await shrinkCall(last.call, last, retry, options)) }
  }

  #report(suspect: Suspect, { sequence, results }: Counterexample): void {
    const end = suspect.about ? suspect.last.indexOf(suspect.about) + 1 : undefined
    const draft = {
      ...evidenceOf(sequence.slice(0, end), results.slice(0, end)),
      ...suspect.draft,
      ...suspect.shows(results),
    }
    const files = [...new Set(sequence.flatMap((step) => step.files ?? []).map(({ path }) => path))]
    const earlier =
      suspect.last.length === 1 && sequence.length > 1
        ? ` It takes ${plural(sequence.length - 1, 'earlier call')}.`
        : ''
    const placed =
      files.length > 0 ? ` skillgate had put sample content at ${files.slice(0, 3).join(' and ')}.` : ''
    this.#context.report({ ...draft, message: `${draft.message}${earlier}${placed}` })
  }
}

/** The same calls under names that no other `serial` gives. */
function renamed(sequence: Sequence, serial: number): Sequence {
  const shifted = (mark: string): string => new RandomSource(mark, serial).marker(4)
  return JSON.parse(replaceMarks(JSON.stringify(sequence), shifted))
}
