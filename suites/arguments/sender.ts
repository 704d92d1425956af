import type { Outcome } from '../../harness/core/call.ts'
import { forEachLeaf, isObject, valueAt, withValueAt, type JsonObject } from '../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../harness/core/skill.ts'
import { looksDestructive } from '../../harness/inference/effects.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import type { Subject, TestCase } from '../../harness/oracle/checks/types.ts'
import { type Context } from './codes.ts'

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
