import type { Outcome } from '../../harness/core/call.ts'
import { forEachLeaf, isObject, valueAt, withValueAt, type JsonObject } from '../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../harness/core/skill.ts'
import { looksDestructive } from '../../harness/evidence/destructive.ts'
import type { Context, Subject, Trial } from './trial.ts'

export interface Answered {
  trial: Trial
  outcome: Outcome
}

/** For a skill whose ids cannot be made up: arguments with ids that this run made, or that a case gave. */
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

const isPolluting = (outcome: Outcome): boolean =>
  outcome.kind === 'ok' && outcome.flaw?.kind === 'polluted-prototype'

/**
 * Sends trials to one skill. If the skill uses up what it is given (a name is taken, a record is deleted),
 * each trial gets new values wherever it agrees with the base, or it would be refused before it reached anything.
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
    const sender = new Sender(
      context,
      subject,
      working && inputs.isValid(working)
        ? working
        : (inputs.minimal() ?? (await borrowedBase(context, skill))),
    )
    if (!working || !mayWrite(skill)) return sender
    const call = { skill: skill.name, args: working }
    const [, again] = await context.library.callEach([call, call])
    sender.#usesUp =
      again?.kind !== 'ok' || (looksDestructive(skill) && context.knowledge.prerequisites(working).length > 0)
    return sender
  }

  /** The trial with values that should work now in the place of the base's. */
  async renew(trial: Trial): Promise<Trial> {
    const { skill, inputs } = this.#subject
    const fresh = await this.#context.knowledge.fresh(skill)
    let { args } = trial
    forEachLeaf(fresh, (leaf, path) => {
      const old = valueAt(this.base, path)
      if (path.length > 0 && old !== leaf && old !== undefined && valueAt(args, path) === old)
        args = withValueAt(args, path, leaf)
    })
    return inputs.isValid(args) === (trial.violation === undefined) ? { ...trial, args } : trial
  }

  async send(trials: readonly Trial[]): Promise<Answered[]> {
    const skill = this.#subject.skill.name
    if (!this.#usesUp) {
      const outcomes = await this.#context.library.callEach(trials.map(({ args }) => ({ skill, args })))
      const answered = outcomes.map((outcome, index) => ({ trial: trials[index] as Trial, outcome }))
      return outcomes.some(isPolluting) ? this.#findPolluters(answered) : answered
    }
    const answers: Answered[] = []
    for (const trial of trials) answers.push(await this.sendRenewed(trial))
    return answers
  }

  /** Of calls that overlap, the first to answer is blamed for a changed prototype, so the suspects go again alone. */
  async #findPolluters(answered: readonly Answered[]): Promise<Answered[]> {
    const checked: Answered[] = []
    for (const { trial, outcome } of answered) {
      const isSuspect = isPolluting(outcome) || /__proto__|constructor/.test(JSON.stringify(trial.args) ?? '')
      const call = { skill: this.#subject.skill.name, args: trial.args }
      checked.push({ trial, outcome: isSuspect ? await this.#context.library.call(call) : outcome })
    }
    return checked
  }

  async sendRenewed(original: Trial): Promise<Answered> {
    const trial = await this.renew(original)
    return {
      trial,
      outcome: await this.#context.library.call({ skill: this.#subject.skill.name, args: trial.args }),
    }
  }
}
