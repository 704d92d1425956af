import { GateError } from '../../../harness/core/errors.ts'
import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { looksReadOnly } from '../../../harness/evidence/destructive.ts'
import { doorPlatformOf } from '../../../harness/platforms/configured.ts'
import { runningPlatforms } from '../../../harness/platforms/running.ts'
import { distinct } from '../../../harness/platforms/values.ts'
import type { Context } from '../codes.ts'
import { reportUnmet } from '../expectations.ts'
import { breaches, probesForHandlers } from '../probes.ts'
import type { Tally } from '../tally.ts'
import { Examiner, type Examined, type Trial } from './examiner.ts'
import { caseOf, type Plan } from './rounds.ts'

const candidateCount = 4
/** Their answers are held in memory together. */
const skillsAtOnce = 32

/** One run over the live platforms. Its order keeps every side's stored data alike for as long as it can. */
class Comparison {
  readonly #context: Context
  readonly #examiner: Examiner
  readonly #everywhere: Plan
  /** Learning writes at the door alone, which an app with a store of its own would not see. */
  readonly #mayLearn: boolean
  /** Put off until nothing else depends on the stores. */
  readonly #afterReset: (() => Promise<unknown>)[] = []

  constructor(context: Context, examiner: Examiner, platforms: string[]) {
    this.#context = context
    this.#examiner = examiner
    this.#everywhere = { platforms, reset: false }
    this.#mayLearn =
      !context.library.callable.some(mayWrite) &&
      !context.cases.some((played) => examiner.stage.writes(played))
  }

  async run(): Promise<void> {
    const { library, skills } = this.#context
    const callable = new Set(library.callable)
    const chosen = skills.filter((skill) => callable.has(skill))
    const reads = chosen.filter((skill) => !mayWrite(skill))
    const writers = chosen.filter(mayWrite)

    for (let from = 0; from < reads.length; from += skillsAtOnce)
      await this.#examineEach(await this.#begin(reads.slice(from, from + skillsAtOnce)))
    const likelyReads = await this.#begin(writers.filter(looksReadOnly))
    await this.#playCases()
    const writes = await this.#begin(writers.filter((skill) => !looksReadOnly(skill)))
    await this.#examineEach([...likelyReads, ...writes])
    for (const work of this.#afterReset) await work()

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

  async #examineEach(trials: Trial[]): Promise<void> {
    await this.#examiner.rehearse(trials)
    for (const { played, plan } of trials) {
      this.#context.progress(played.steps[0]!.skill)
      await this.#examiner.examine(played, plan)
    }
  }

  /** Compares one call of each skill that succeeds, and returns its variations. */
  async #begin(skills: Skill[]): Promise<Trial[]> {
    const controls = new Map<Skill, Case[]>()
    for (const skill of skills)
      controls.set(
        skill,
        (await this.#candidates(skill)).map((args) => caseOf(skill.name, args)),
      )
    const likeliest = [...controls.values()].flatMap((cases) => cases.slice(0, 1))
    await this.#examiner.rehearse(likeliest.map((played) => ({ played, plan: this.#everywhere })))

    const variations: Trial[] = []
    for (const [skill, cases] of controls) variations.push(...(await this.#beginWith(skill, cases)))
    return variations
  }

  async #beginWith(skill: Skill, controls: Case[]): Promise<Trial[]> {
    this.#context.progress(skill.name)
    for (const control of controls) {
      const examined = await this.#examiner.examine(control, this.#everywhere)
      const outcome = examined.door[0]!.outcome
      if (outcome.kind === 'withheld') return this.#skip(skill, outcome.text)
      if (outcome.kind !== 'ok') continue
      this.#retryAfterReset(control, examined, async (plan) => {
        await this.#examiner.examine(control, plan)
        await this.#examineEach(this.#variations(skill, control, plan))
      })
      const platforms = this.#everywhere.platforms.filter(
        (name) => !examined.unrepeatable?.failed.includes(name),
      )
      return this.#variations(skill, control, { platforms, reset: false })
    }
    return this.#skip(skill, 'no generated call succeeded, so only refusals and cases were compared')
  }

  #skip(skill: Skill, reason: string): [] {
    this.#context.notChecked({ skill: skill.name, reason: `on live platforms: ${reason}` })
    return []
  }

  async #candidates(skill: Skill): Promise<JsonObject[]> {
    const { knowledge, cases } = this.#context
    const inputs = this.#context.inputs(skill)
    const learnt = this.#mayLearn ? await knowledge.successes(skill) : []
    const written = cases.flatMap(({ steps: [step] }) =>
      step?.skill === skill.name && !mayWrite(skill) ? [step.args] : [],
    )
    const known = [...learnt, ...written, ...skill.examples]
      .filter(isObject)
      .filter((args) => inputs.isValid(args))
    return distinct([...known, ...inputs.plausible(candidateCount)]).slice(0, candidateCount)
  }

  #variations(skill: Skill, control: Case, plan: Plan): Trial[] {
    if (plan.platforms.length === 0) return []
    const base = control.steps[0]!.args as JsonObject
    const { calls } = this.#context.settings.consistency
    const inputs = this.#context.inputs(skill)
    const invalid = breaches(inputs, base)
      .slice(0, Math.ceil(calls / 6))
      .map(({ args }) => args)
    const valid = distinct([
      base,
      ...probesForHandlers(inputs, base),
      ...Array.from(inputs.random(calls, base), ({ args }) => args),
    ]).slice(1)
    return [...valid.slice(0, calls - invalid.length), ...invalid].map((args) => ({
      played: caseOf(skill.name, args),
      plan: { ...plan, control },
    }))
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

  const examiner = new Examiner(context, tally, others)
  await new Comparison(
    context,
    examiner,
    others.map(({ name }) => name),
  ).run()
  const problems = Array.from(examiner.unusable, ([name, reason]) => `The ${name} app ${reason}`)
  if (problems.length > 0) throw new GateError(problems.join('\n'))
}
