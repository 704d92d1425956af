import { GateError } from '../../../harness/core/errors.ts'
import { isObject, placeOf, type JsonObject } from '../../../harness/core/json.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { distinct } from '../../../harness/evidence/groups.ts'
import { looksReadOnly } from '../../../harness/inference/effects.ts'
import { directPlatformOf } from '../../../harness/platforms/configured.ts'
import { runningPlatforms } from '../../../harness/platforms/running.ts'
import { vary } from '../../../harness/schema/vary.ts'
import type { Context } from '../codes.ts'
import { reportUnmet } from '../expectations.ts'
import { violations, probesForHandlers, probesForLength, probesForOptions } from '../probes.ts'
import type { Tally } from '../tally.ts'
import { Examiner, type Examined, type PlannedCase } from './examiner.ts'
import { checkOverlap } from './overlap.ts'
import { caseOf, type Plan } from './rounds.ts'

const candidateCount = 4
/** Their answers are held in memory together. */
const skillsAtOnce = 32
/** The least that a chat message holds: Discord's. */
const longAnswer = 2000

/** One run over the live platforms. Its order keeps every side's stored data alike for as long as it can. */
class Comparison {
  readonly #context: Context
  readonly #examiner: Examiner
  readonly #everywhere: Plan
  /** Learning writes by direct calls alone, which an app with a store of its own would not see. */
  readonly #mayLearn: boolean
  /** Put off until nothing else depends on the stores. */
  readonly #afterReset: (() => Promise<unknown>)[] = []
  /** A call of each read that succeeds. */
  readonly #reads: Case[] = []
  /** From 36 on, what it adds to a text opens with a digit, and so reads as a figure. */
  #serial = 36

  constructor(context: Context, examiner: Examiner, platforms: string[]) {
    this.#context = context
    this.#examiner = examiner
    this.#everywhere = { platforms, reset: false }
    this.#mayLearn =
      !context.library.callable.some(mayWrite) &&
      !context.cases.some((played) => examiner.player.writes(played))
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
    if (this.#examiner.player.hasWritten) await this.#examineLongLists()
    for (const work of this.#afterReset) await work()
    for (const [name, platforms] of this.#examiner.raced)
      for (const platform of platforms) await checkOverlap(this.#context, library.skill(name)!, platform)

    for (const skill of skills.filter((skill) => !callable.has(skill) && !skill.disabled)) {
      const access = library.access(skill)
      if (access.level === 'none')
        this.#context.notChecked({ skill: skill.name, reason: `on live platforms: ${access.reason}` })
    }
  }

  async #playCases(): Promise<void> {
    const { cases, skills, earlierFindings } = this.#context
    const names = new Set(skills.map(({ name }) => name))
    let judgesDirectCall = !earlierFindings.some(({ code }) => code === 'case-failed')
    for (const played of cases.filter(({ steps }) => steps.some(({ skill }) => names.has(skill)))) {
      const examined = await this.#examiner.examine(played, this.#everywhere)
      const last = examined.direct.at(-1)
      if (last?.outcome.kind === 'withheld')
        this.#context.notChecked({ skill: last.call.skill, reason: `a case: ${last.outcome.text}` })
      if (judgesDirectCall) reportUnmet(this.#context, last)

      // A write is repeated, so later cases no longer meet the data that they were written for.
      judgesDirectCall &&= !this.#examiner.player.writes(played)
      this.#retryAfterReset(played, examined, (plan) => this.#examiner.examine(played, plan))
    }
  }

  /** What was written may have made a list longer than a message. */
  async #examineLongLists(): Promise<void> {
    const outcomes = await this.#context.library.callEach(this.#reads.map(({ steps }) => steps[0]!))
    for (const played of this.#reads.filter((_, at) => outcomes[at]!.text.length > longAnswer / 2))
      await this.#examiner.examine(played, { ...this.#everywhere, failuresOnly: true })
  }

  /** A write that is refused the second time gets its optional arguments in calls that differ in the others. */
  async #examineOptionsApart(skill: Skill, base: JsonObject): Promise<void> {
    const inputs = this.#context.inputs(skill)
    const free = inputs.fields.filter(({ required, role }) => required && role !== 'id')
    for (const args of this.#context.settings.consistency.calls > 0 ? probesForOptions(inputs, base) : [])
      await this.#examiner.examineApart(
        () => caseOf(skill.name, vary(inputs, args, free, this.#serial++)),
        this.#everywhere,
      )
  }

  async #examineEach(planned: PlannedCase[]): Promise<void> {
    await this.#examiner.rehearse(planned)
    for (const { played, plan } of planned) {
      this.#context.progress(played.steps[0]!.skill)
      await this.#examiner.examine(played, plan)
    }
  }

  /** Compares one call of each skill that succeeds, and returns its variations. */
  async #begin(skills: Skill[]): Promise<PlannedCase[]> {
    const controls = new Map<Skill, Case[]>()
    for (const skill of skills)
      controls.set(
        skill,
        (await this.#candidates(skill)).map((args) => caseOf(skill.name, args)),
      )
    const likeliest = [...controls.values()].flatMap((cases) => cases.slice(0, 1))
    await this.#examiner.rehearse(likeliest.map((played) => ({ played, plan: this.#everywhere })))

    const variations: PlannedCase[] = []
    for (const [skill, cases] of controls) variations.push(...(await this.#beginWith(skill, cases)))
    return variations
  }

  async #beginWith(skill: Skill, controls: Case[]): Promise<PlannedCase[]> {
    this.#context.progress(skill.name)
    for (const control of controls) {
      const examined = await this.#examiner.examine(control, this.#everywhere)
      const outcome = examined.direct[0]!.outcome
      if (outcome.kind === 'withheld') return this.#skip(skill, outcome.text)
      if (outcome.kind !== 'ok') continue
      if (looksReadOnly(skill)) this.#reads.push(control)
      if (examined.unrepeatable) await this.#examineOptionsApart(skill, control.steps[0]!.args as JsonObject)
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

  #variations(skill: Skill, control: Case, plan: Plan): PlannedCase[] {
    if (plan.platforms.length === 0) return []
    const base = control.steps[0]!.args as JsonObject
    const { calls } = this.#context.settings.consistency
    const inputs = this.#context.inputs(skill)
    if (calls === 0) return []
    const allInvalid = violations(inputs, base)
    // An app that drops an optional argument does not refuse a wrong value of it.
    const ofOptions = inputs.fields.flatMap(({ path, required }) =>
      required ? [] : (allInvalid.find(({ violation }) => placeOf(violation.path) === placeOf(path)) ?? []),
    )
    const invalid = distinct([...ofOptions, ...allInvalid].map(({ args }) => args)).slice(
      0,
      Math.max(ofOptions.length, Math.ceil(calls / 6)),
    )
    const always = distinct([
      base,
      ...probesForOptions(inputs, base),
      ...probesForLength(inputs, base, !mayWrite(skill)),
    ])
    const valid = distinct([
      ...always,
      ...probesForHandlers(inputs, base),
      ...Array.from(inputs.random(calls, base), ({ args }) => args),
    ]).slice(1, Math.max(always.length, 1 + calls - invalid.length))
    return [...valid, ...invalid].map((args) => ({
      played: caseOf(skill.name, args),
      plan: { ...plan, control },
    }))
  }

  /** Platforms that refused a write because the direct call had made it already can get it after a `reset()`. */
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
  const direct = directPlatformOf(context.settings)
  const others = live.filter(({ name }) => name !== direct)

  const examiner = new Examiner(context, tally, others)
  await new Comparison(
    context,
    examiner,
    others.map(({ name }) => name),
  ).run()
  const problems = Array.from(examiner.unusable, ([name, reason]) => `The ${name} app ${reason}`)
  if (problems.length > 0) throw new GateError(problems.join('\n'))
}
