import type { Call, Outcome } from '../../harness/core/call.ts'
import type { ValidInput } from '../../harness/core/inputs.ts'
import { timeRanOut } from '../../harness/core/reasons.ts'
import { mayWrite } from '../../harness/core/skill.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { noteAnswer } from '../../harness/oracle/checks/subject.ts'
import type { TestCase } from '../../harness/oracle/checks/types.ts'
import { succeeded, wasRefused } from '../../harness/oracle/classifier.ts'
import { sendInChunks, take } from '../../harness/system/chunks.ts'
import { Buckets } from './buckets.ts'
import { investigate, type Investigation } from './investigate.ts'
import { Pools } from './pooling.ts'
import type { Answered } from './sender.ts'
import { wordingOf } from './wording.ts'

/** A slow skill gets this long for each pass, and for each hundred random inputs. */
export const passBudgetMs = 20_000
const keptCalls = 600
/** Random inputs go in rounds of this many, until one draws no failure in new words. */
const round = 15

export interface Fuzzed {
  valid: number
  validSucceeded: number
  invalid: number
  invalidRefused: number
  /** The first calls that it got. */
  calls: Call[]
  /** How the library died in the crashes that were reported. */
  crashes: string[]
  buckets: Buckets
  investigation: Investigation
}

/** The first input of each field, then the second of each, so that a cut leaves no field out. */
export function fieldsInTurn(testCases: Iterable<TestCase>): TestCase[] {
  const byField = groupBy([...testCases], ({ path, violation }) => String(path ?? violation?.path))
  const ranked = [...byField.values()].flatMap((own) => own.map((testCase, rank) => ({ testCase, rank })))
  return ranked.sort((a, b) => a.rank - b.rank).map(({ testCase }) => testCase)
}

export const ordinary = (args: unknown): TestCase => ({ args, purpose: 'ordinary arguments' })

type Held = Parameters<Buckets['examine']>

/** Sends one skill its inputs, pass by pass, and reports what the answers show. */
export class SkillFuzzer {
  readonly result: Fuzzed
  readonly #investigation: Investigation
  readonly #buckets: Buckets
  readonly #failureWords = new Set<string>()

  constructor(investigation: Investigation) {
    this.#investigation = investigation
    const buckets = (this.#buckets = new Buckets(investigation.subject))
    this.result = {
      valid: 0,
      validSucceeded: 0,
      invalid: 0,
      invalidRefused: 0,
      calls: [],
      crashes: [],
      buckets,
      investigation,
    }
  }

  /** Under a time limit it gets `share` of what the skill has left. */
  async pass(
    testCases: Iterable<TestCase>,
    mostMs: number,
    share: number,
    variesBySeed = false,
  ): Promise<void> {
    const { context, subject, sender } = this.#investigation
    const budgetMs = Math.min(mostMs, context.timeLeftMs() * share)
    const isPressed = budgetMs < mostMs
    const held: Held[] = []
    const complete = await sendInChunks<TestCase, Answered>(
      isPressed && !variesBySeed ? fieldsInTurn(testCases) : testCases,
      {
        budgetMs,
        oneByOne: mayWrite(subject.skill),
        send: (chunk) => sender.send(chunk),
        judge: (original, answered) => {
          this.#tally(answered)
          // The systematic passes are judged whole, once it is known what the skill ordinarily does.
          if (variesBySeed) this.#buckets.examine(original, answered, true)
          else held.push([original, answered, false])
        },
      },
    )
    if (!complete)
      context.notChecked({
        skill: subject.skill.name,
        reason: `${isPressed ? timeRanOut : 'it is slow'}, so it did not get every input`,
      })
    for (const answer of await this.#learnRefusals(held)) this.#buckets.examine(...answer)
    await this.#investigateNew()
  }

  /** The systematic valid inputs. Returns those that a pool has cleared, which got no call of their own. */
  async validPass(valid: readonly ValidInput[]): Promise<TestCase[]> {
    const { context, sender } = this.#investigation
    const pools = new Pools(this.#investigation)
    await pools.screen(valid, performance.now() + Math.min(passBudgetMs, context.timeLeftMs() * 0.25))
    const left = valid.filter((input) => !pools.cleared.has(input))
    await this.pass([ordinary(sender.base), ...left], passBudgetMs, 0.45)
    for (const answered of pools.answers) {
      this.#tally(answered)
      this.#buckets.examine(answered.testCase, answered, true)
    }
    await this.#investigateNew()
    return [...pools.cleared]
  }

  async untilSaturated(testCases: Iterator<TestCase>): Promise<void> {
    for (let known = -1; known < this.#failureWords.size && this.#investigation.context.timeLeftMs() > 0;) {
      known = this.#failureWords.size
      await this.pass(take(testCases, round), passBudgetMs, 0.5, true)
    }
  }

  async #investigateNew(): Promise<void> {
    const { context } = this.#investigation
    for (const bucket of this.#buckets.take()) {
      const draft = await investigate(this.#investigation, bucket)
      if (draft) context.report(draft)
      if (draft?.code === 'crash' || draft?.code === 'oversized-result')
        this.result.crashes.push(draft.observed ?? '')
    }
  }

  /** A refusal that is marked as a success is known by its form, which these very answers may be the first to show. */
  async #learnRefusals(held: Held[]): Promise<Held[]> {
    const { context, subject } = this.#investigation
    const invalid = held.map(([, answered]) => answered).filter(({ testCase }) => testCase.violation)
    const negatives = invalid.map(({ testCase: { args, violation }, outcome }) => ({
      args,
      violation: violation!,
      outcome,
    }))
    const outcomes = await context.knowledge.learnRefusals(subject.skill, negatives)
    for (const [at, answered] of invalid.entries()) {
      answered.outcome = outcomes[at] as Outcome
      this.result.invalidRefused += Number(wasRefused(answered.outcome))
    }
    return held
  }

  #tally(answered: Answered): void {
    const { testCase, outcome } = answered
    const { context, subject } = this.#investigation
    const { result } = this
    const skill = subject.skill.name
    if (outcome.kind === 'withheld') return context.notChecked({ skill, reason: outcome.text })
    context.count(1, skill)
    noteAnswer(subject, testCase, outcome)
    if (!testCase.violation) for (const word of wordingOf(answered)) this.#failureWords.add(word)
    if (result.calls.length < keptCalls) result.calls.push({ skill, args: testCase.args })
    result[testCase.violation ? 'invalid' : 'valid']++
    if (!testCase.violation) result.validSucceeded += Number(succeeded(outcome))
  }
}
