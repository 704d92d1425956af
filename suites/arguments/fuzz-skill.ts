import type { Call, Outcome } from '../../harness/core/call.ts'
import { mayWrite } from '../../harness/core/skill.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import { sendInChunks } from '../../harness/system/chunks.ts'
import { diagnose } from './checks/index.ts'
import { compareAnswers } from './comparisons/index.ts'
import { Suspicions } from './defects.ts'
import { investigate, type Investigation } from './investigate.ts'
import { Sender, type Answered } from './sender.ts'
import { noteAnswer, trialOf } from './subject.ts'
import type { Context, Subject, Trial } from './trial.ts'

/** A slow skill gets this long for each pass, and for each hundred random inputs. */
const passBudgetMs = 20_000
const keptCalls = 600

export interface Fuzzed {
  valid: number
  validSucceeded: number
  invalid: number
  invalidRefused: number
  /** The first calls that it got. */
  calls: Call[]
  crashExplained: boolean
  suspicions: Suspicions
  investigation: Investigation
}

class SkillFuzzer {
  readonly result: Fuzzed
  readonly #investigation: Investigation
  readonly #suspicions: Suspicions

  constructor(investigation: Investigation) {
    this.#investigation = investigation
    const suspicions = (this.#suspicions = new Suspicions(investigation.subject))
    this.result = {
      valid: 0,
      validSucceeded: 0,
      invalid: 0,
      invalidRefused: 0,
      calls: [],
      crashExplained: false,
      suspicions,
      investigation,
    }
  }

  async pass(trials: Iterable<Trial>, budgetMs: number, variesBySeed = false): Promise<void> {
    const { context, subject, sender } = this.#investigation
    const held: Parameters<Suspicions['examine']>[] = []
    const complete = await sendInChunks<Trial, Answered>(trials, {
      budgetMs,
      oneByOne: mayWrite(subject.skill),
      send: (chunk) => sender.send(chunk),
      judge: (original, answered) => {
        this.#tally(answered.trial, answered.outcome)
        // The systematic passes are judged whole, once it is known what the skill ordinarily does.
        if (variesBySeed) this.#suspicions.examine(original, answered, true)
        else held.push([original, answered, false])
      },
    })
    if (!complete)
      context.notChecked({ skill: subject.skill.name, reason: 'it is slow, so it did not get every input' })
    for (const answer of held) this.#suspicions.examine(...answer)
    for (const suspicion of this.#suspicions.take()) {
      const draft = await investigate(this.#investigation, suspicion)
      if (draft) context.report(draft)
      this.result.crashExplained ||= draft?.code === 'crash' || draft?.code === 'oversized-result'
    }
  }

  #tally(trial: Trial, outcome: Outcome): void {
    const { context, subject } = this.#investigation
    const { result } = this
    const skill = subject.skill.name
    if (outcome.kind === 'withheld') return context.notChecked({ skill, reason: outcome.text })
    context.count(1, skill)
    noteAnswer(subject, trial, outcome)
    if (result.calls.length < keptCalls) result.calls.push({ skill, args: trial.args })
    result[trial.violation ? 'invalid' : 'valid']++
    if (trial.violation)
      result.invalidRefused += Number(outcome.kind === 'refused' || outcome.kind === 'threw')
    else result.validSucceeded += Number(succeeded(outcome))
  }
}

/** Arguments that ran into something while successes were sought. They may hold ids that no other input has. */
async function suspectSetbacks({ knowledge }: Context, subject: Subject): Promise<Trial[]> {
  const trials: Trial[] = []
  for (const { call, outcome } of knowledge.setbacks(subject.skill)) {
    const trial = trialOf(call.args, 'ordinary arguments', subject)
    if (diagnose(trial, outcome, subject))
      trials.push({ ...trial, args: await knowledge.recreate(knowledge.prerequisites(call.args), call.args) })
  }
  return trials
}

/** The systematic valid and invalid passes, then random inputs. */
export async function fuzzSkill(context: Context, subject: Subject): Promise<Fuzzed> {
  const { inputs } = subject
  const sender = await Sender.prepare(context, subject)
  const { base } = sender
  const investigation = { context, subject, sender }
  const fuzzer = new SkillFuzzer(investigation)
  const ordinary = (args: unknown): Trial => ({ args, purpose: 'ordinary arguments' })
  const { runs } = context.settings
  function* byChance(): Iterable<Trial> {
    yield* inputs.plausible(3).map(ordinary)
    yield* inputs.random(runs, base)
  }

  await fuzzer.pass([ordinary(base), ...inputs.valid(base)], passBudgetMs)
  await fuzzer.pass(await suspectSetbacks(context, subject), passBudgetMs, true)
  await compareAnswers(investigation)
  await fuzzer.pass(inputs.invalid(base), passBudgetMs)
  await fuzzer.pass(byChance(), passBudgetMs * Math.max(1, runs / 100), true)
  return fuzzer.result
}
