import { GateError } from '../../../harness/core/errors.ts'
import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { looksReadOnly } from '../../../harness/evidence/destructive.ts'
import { doorPlatformOf } from '../../../harness/platforms/configured.ts'
import { runningPlatforms } from '../../../harness/platforms/running.ts'
import type { Context } from '../codes.ts'
import { reportUnmet } from '../expectations.ts'
import { breaches, distinct, probes } from '../probes.ts'
import type { Tally } from '../tally.ts'
import { caseOf, Examiner, type Examined, type Plan } from './examiner.ts'

const candidateCount = 4

/** One run over the live platforms. Its order keeps every side's stored data alike for as long as it can. */
class Comparison {
  readonly #context: Context
  readonly #examiner: Examiner
  readonly #everywhere: Plan
  /** Put off until nothing else depends on the stores. */
  readonly #afterReset: (() => Promise<unknown>)[] = []

  constructor(context: Context, examiner: Examiner, platforms: string[]) {
    this.#context = context
    this.#examiner = examiner
    this.#everywhere = { platforms, reset: false }
  }

  async run(): Promise<void> {
    const { library, skills } = this.#context
    const callable = new Set(library.callable)
    const chosen = skills.filter((skill) => callable.has(skill))
    const variations: (() => Promise<void>)[] = []

    for (const skill of chosen.filter((skill) => !mayWrite(skill))) await (await this.#begin(skill))()
    const writers = chosen.filter(mayWrite)
    for (const skill of writers.filter(looksReadOnly)) variations.push(await this.#begin(skill))
    await this.#playCases()
    for (const skill of writers.filter((skill) => !looksReadOnly(skill)))
      variations.push(await this.#begin(skill))
    for (const work of [...variations, ...this.#afterReset]) await work()

    for (const skill of skills.filter((skill) => !callable.has(skill) && !skill.disabled)) {
      const access = library.access(skill)
      if (access.level === 'none')
        this.#context.notChecked({ skill: skill.name, reason: `on live platforms: ${access.reason}` })
    }
  }

  async #playCases(): Promise<void> {
    const { cases, skills, earlierFindings } = this.#context
    const names = new Set(skills.map(({ name }) => name))
    let judgesDoor = !earlierFindings.some(({ code }) => code === 'case-failed')
    for (const played of cases.filter(({ steps }) => steps.some(({ skill }) => names.has(skill)))) {
      const examined = await this.#examiner.examine(played, this.#everywhere)
      const last = examined.door.at(-1)
      if (last?.outcome.kind === 'withheld')
        this.#context.notChecked({ skill: last.call.skill, reason: `a case: ${last.outcome.text}` })
      if (judgesDoor) reportUnmet(this.#context, last)

      // A write is repeated, so later cases no longer meet the data that they were written for.
      judgesDoor &&= !this.#examiner.stage.writes(played)
      this.#retryAfterReset(played, examined, (plan) => this.#examiner.examine(played, plan))
    }
  }

  /** Compares a call that succeeds, and returns the work of comparing its variations. */
  async #begin(skill: Skill): Promise<() => Promise<void>> {
    this.#context.progress(skill.name)
    for (const base of await this.#candidates(skill)) {
      const control = caseOf(skill.name, base)
      const examined = await this.#examiner.examine(control, this.#everywhere)
      const outcome = examined.door[0]!.outcome
      if (outcome.kind === 'withheld') return this.#skip(skill, outcome.text)
      if (outcome.kind !== 'ok') continue
      this.#retryAfterReset(control, examined, async (plan) => {
        await this.#examiner.examine(control, plan)
        await this.#vary(skill, base, plan)
      })
      const platforms = this.#everywhere.platforms.filter(
        (name) => !examined.unrepeatable?.failed.includes(name),
      )
      return () => this.#vary(skill, base, { platforms, reset: false })
    }
    return this.#skip(skill, 'no generated call succeeded, so only refusals and cases were compared')
  }

  #skip(skill: Skill, reason: string): () => Promise<void> {
    this.#context.notChecked({ skill: skill.name, reason: `on live platforms: ${reason}` })
    return async () => {}
  }

  async #candidates(skill: Skill): Promise<JsonObject[]> {
    const { library, knowledge, cases } = this.#context
    const inputs = this.#context.inputs(skill)
    // Learning writes at the door alone, which an app with a store of its own would not see.
    const mayLearn =
      !library.callable.some(mayWrite) && !cases.some((played) => this.#examiner.stage.writes(played))
    const learnt = mayLearn ? await knowledge.successes(skill) : []
    const written = cases.flatMap(({ steps: [step] }) =>
      step?.skill === skill.name && !mayWrite(skill) ? [step.args] : [],
    )
    const known = [...learnt, ...written, ...skill.examples]
      .filter(isObject)
      .filter((args) => inputs.isValid(args))
    return distinct([...known.slice(0, candidateCount), ...inputs.plausible(candidateCount)]).slice(
      0,
      candidateCount,
    )
  }

  async #vary(skill: Skill, base: JsonObject, plan: Plan): Promise<void> {
    if (plan.platforms.length === 0) return
    const { calls } = this.#context.settings.consistency
    const inputs = this.#context.inputs(skill)
    const invalid = breaches(inputs, base)
      .slice(0, Math.ceil(calls / 6))
      .map(({ args }) => args)
    const valid = distinct([
      base,
      ...probes(inputs, base, false),
      ...Array.from(inputs.random(calls, base), ({ args }) => args),
    ]).slice(1)
    const control = caseOf(skill.name, base)
    for (const args of [...valid.slice(0, calls - invalid.length), ...invalid]) {
      this.#context.progress(skill.name)
      await this.#examiner.examine(caseOf(skill.name, args), { ...plan, control })
    }
  }

  /** Platforms that refused a write because the door had made it already can get it after a `reset()`. */
  #retryAfterReset(
    { steps }: Case,
    { unrepeatable }: Examined,
    retry: (plan: Plan) => Promise<unknown>,
  ): void {
    const platforms = unrepeatable?.failed ?? []
    if (platforms.length === 0) return
    if (this.#context.library.abilities.reset) this.#afterReset.push(() => retry({ platforms, reset: true }))
    else {
      const reason = `on ${platforms.join(', ')}: the call cannot be repeated, and the adapter has no reset(); only a bridge can show its arguments`
      this.#context.notChecked({ skill: steps[0]?.skill, reason })
    }
  }
}

export async function comparePlatforms(context: Context, tally: Tally): Promise<void> {
  const live = await runningPlatforms(context.platforms)
  const door = doorPlatformOf(context.settings)
  const others = live.filter(({ name }) => name !== door)

  const examiner = new Examiner(context, tally, others, door)
  await new Comparison(
    context,
    examiner,
    others.map(({ name }) => name),
  ).run()
  for (const [name, text] of examiner.silent)
    throw new GateError(`The ${name} app never answered a call. ${text}`)
}
