import type { Outcome } from '../../harness/core/call.ts'
import {
  forEachLeaf,
  isObject,
  placeOf,
  valueAt,
  withValueAt,
  type JsonObject,
} from '../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../harness/core/skill.ts'
import { looksDestructive } from '../../harness/inference/effects.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import type { Subject, TestCase } from '../../harness/oracle/checks/types.ts'
import { type Context } from './codes.ts'
import { wordingOf } from './wording.ts'

export interface Answered {
  testCase: TestCase
  outcome: Outcome
}

/** For a skill whose arguments cannot be generated: those that exploring or a case gave it. */
export async function borrowedBase({ knowledge }: Context, skill: Skill): Promise<JsonObject | undefined> {
  const [success] = await knowledge.successes(skill)
  return (
    success ??
    knowledge
      .setbacks(skill)
      .map(({ call }) => call.args)
      .find(isObject)
  )
}

/** For a skill that never succeeded: valid arguments with ids that this run made, which get further than made-up ones. */
function furthestAttempt({ knowledge }: Context, { skill, inputs }: Subject): JsonObject | undefined {
  return knowledge
    .setbacks(skill)
    .map(({ call }) => call.args)
    .filter(isObject)
    .findLast((args) => inputs.isValid(args) && knowledge.prerequisites(args).length > 0)
}

/** A refusal seldom uses anything up, but it may, so values are not kept through more than this many. */
const maxRefusalsOfOneSet = 4

/** So many like failures in a row, the last for another field, may mean that a write has spoilt what the base names. */
const suspectStreak = 3
const maxRenewals = 8

const isPolluting = (outcome: Outcome): boolean =>
  outcome.kind === 'ok' && outcome.flaw?.kind === 'polluted-prototype'

/**
 * Sends test cases to one skill. If the skill uses up what it is given (a name is taken, a record is deleted),
 * each test case gets new values wherever it agrees with the base, or it would be refused before it reached anything.
 */
export class Sender {
  readonly base: JsonObject | undefined
  readonly #context: Context
  readonly #subject: Subject
  #usesUp = false
  /** For a write that can be repeated: the values that now stand in for the base's. */
  #working: JsonObject | undefined
  #renewals = 0
  #streak = { wording: '', place: '', length: 0 }

  private constructor(context: Context, subject: Subject, base: JsonObject | undefined) {
    this.#context = context
    this.#subject = subject
    this.base = base
  }

  static async prepare(context: Context, subject: Subject): Promise<Sender> {
    const { skill, inputs } = subject
    const working = await context.knowledge.fresh(skill)
    const base =
      working && inputs.isValid(working)
        ? working
        : (furthestAttempt(context, subject) ?? inputs.minimal() ?? (await borrowedBase(context, skill)))
    const sender = new Sender(context, subject, base)
    if (!working || !mayWrite(skill)) return sender
    const call = { skill: skill.name, args: working }
    const [, again] = await context.library.callEach([call, call])
    sender.#usesUp =
      !succeeded(again) || (looksDestructive(skill) && context.knowledge.prerequisites(working).length > 0)
    sender.#working = working
    return sender
  }

  /** The test case with values that should work now in the place of the base's. */
  async renew(testCase: TestCase): Promise<TestCase> {
    return this.#withValuesOf(await this.#context.knowledge.fresh(this.#subject.skill), testCase)
  }

  #withValuesOf(fresh: JsonObject | undefined, testCase: TestCase): TestCase {
    const { inputs } = this.#subject
    let { args } = testCase
    forEachLeaf(fresh, (leaf, path) => {
      const old = valueAt(this.base, path)
      if (path.length > 0 && old !== leaf && old !== undefined && valueAt(args, path) === old)
        args = withValueAt(args, path, leaf)
    })
    return inputs.isValid(args) === (testCase.violation === undefined) ? { ...testCase, args } : testCase
  }

  async send(testCases: readonly TestCase[]): Promise<Answered[]> {
    if (this.#usesUp) return this.#sendEachWithNewValues(testCases)
    if (this.#working) return this.#sendEachWhileBaseWorks(testCases)
    const skill = this.#subject.skill.name
    const outcomes = await this.#context.library.callEach(testCases.map(({ args }) => ({ skill, args })))
    const answered = outcomes.map((outcome, index) => ({ testCase: testCases[index] as TestCase, outcome }))
    return outcomes.some(isPolluting) ? this.#findPolluters(answered) : answered
  }

  /** New values may take a chain of calls to make, so those that an invalid test case left unused serve the next. */
  async #sendEachWithNewValues(testCases: readonly TestCase[]): Promise<Answered[]> {
    const answers: Answered[] = []
    let fresh: JsonObject | undefined
    let refusals = 0
    for (const testCase of testCases) {
      if (refusals === 0) fresh = await this.#context.knowledge.fresh(this.#subject.skill)
      const answered = await this.#sendOne(this.#withValuesOf(fresh, testCase))
      const isUnused = testCase.violation !== undefined && answered.outcome.kind === 'refused'
      refusals = isUnused ? (refusals + 1) % maxRefusalsOfOneSet : 0
      answers.push(answered)
    }
    return answers
  }

  /** One accepted write can close a record or corrupt its file, and every later input would be refused for that. */
  async #sendEachWhileBaseWorks(testCases: readonly TestCase[]): Promise<Answered[]> {
    const answers: Answered[] = []
    for (const testCase of testCases) {
      let answered = await this.#sendOne(
        this.#renewals > 0 ? this.#withValuesOf(this.#working, testCase) : testCase,
      )
      if (this.#endsStreak(answered) && (await this.#renewIfSpoilt()))
        answered = await this.#sendOne(this.#withValuesOf(this.#working, testCase))
      answers.push(answered)
    }
    return answers
  }

  #endsStreak(answered: Answered): boolean {
    const { path, violation } = answered.testCase
    if (violation) return false
    const last = this.#streak
    const [wording, place] = [wordingOf(answered).join(' '), path ? placeOf(path) : '']
    const length = wording === last.wording ? last.length + 1 : 1
    const isSuspect = wording !== '' && length >= suspectStreak && (!path || place !== last.place)
    this.#streak = { wording, place, length: isSuspect ? 0 : length }
    return isSuspect
  }

  async #renewIfSpoilt(): Promise<boolean> {
    const { library, knowledge } = this.#context
    const { skill } = this.#subject
    if (this.#renewals >= maxRenewals) return false
    if (succeeded(await library.call({ skill: skill.name, args: this.#working }))) return false
    this.#renewals++
    this.#working = (await knowledge.fresh(skill)) ?? this.#working
    return true
  }

  /** Of calls that overlap, the first to answer is blamed for a changed prototype, so the suspects go again alone. */
  async #findPolluters(answered: readonly Answered[]): Promise<Answered[]> {
    const checked: Answered[] = []
    for (const { testCase, outcome } of answered) {
      const isSuspect =
        isPolluting(outcome) || /__proto__|constructor/.test(JSON.stringify(testCase.args) ?? '')
      const call = { skill: this.#subject.skill.name, args: testCase.args }
      checked.push({ testCase, outcome: isSuspect ? await this.#context.library.call(call) : outcome })
    }
    return checked
  }

  async sendRenewed(original: TestCase): Promise<Answered> {
    return this.#sendOne(await this.renew(original))
  }

  async #sendOne(testCase: TestCase): Promise<Answered> {
    return {
      testCase,
      outcome: await this.#context.library.call({ skill: this.#subject.skill.name, args: testCase.args }),
    }
  }
}
