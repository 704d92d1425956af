import type { Outcome, Request } from '../../../harness/core/call.ts'
import { GateError, messageOf } from '../../../harness/core/errors.ts'
import type { SkillInputs } from '../../../harness/core/inputs.ts'
import { placeOf, type JsonObject } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { servedBy } from '../../../harness/platforms/served.ts'
import type { Encoding } from '../../../harness/platforms/driver.ts'
import { encodingOf } from '../../../harness/platforms/encodings.ts'
import type { Context } from '../codes.ts'
import { breaches, distinct, probes } from '../probes.ts'
import { shrink } from '../shrink.ts'
import type { Tally } from '../tally.ts'
import { Judge, type Flaw } from './flaws.ts'

const shrinkBudget = 200

interface Crossing<Args = unknown> {
  args: Args
  outcome: Outcome
}

type Found = Crossing & { flaw: Flaw }

/** One skill's arguments on their way through one bridge. */
class Trial {
  readonly #context: Context
  readonly #tally: Tally
  readonly #platform: string
  readonly #encoding: Encoding
  readonly #skill: Skill
  readonly #inputs: SkillInputs
  readonly #judge: Judge

  constructor(
    context: Context,
    tally: Tally,
    [platform, encoding]: [string, Encoding],
    skill: Skill,
    judge: Judge,
  ) {
    this.#context = context
    this.#tally = tally
    this.#platform = platform
    this.#encoding = encoding
    this.#skill = skill
    this.#inputs = context.inputs(skill)
    this.#judge = judge
  }

  async checkValid(valid: unknown[]): Promise<void> {
    const crossings = await this.#cross(this.#carried(valid, (args) => args))
    const found = crossings.flatMap((crossing) =>
      this.#judge.ofValid(crossing.args, crossing.outcome).map((flaw) => ({ ...crossing, flaw })),
    )
    if (crossings.length === 0)
      this.#context.notChecked({
        skill: this.#skill.name,
        reason: `no arguments of it could be sent through the ${this.#platform} bridge`,
      })
    this.#tally.compared(`${this.#platform} bridge`, this.#skill.name, crossings.length)

    const byCode = groupBy(found, ({ flaw }) => flaw.code)
    // What damages a value tends to make the bridge throw on others.
    if (byCode.has('bridge-changes-argument')) byCode.delete('bridge-refuses-valid')
    for (const group of byCode.values()) {
      const sure = group.filter(({ flaw }) => !flaw.doubtful)
      // Damage of a known kind comes with its cause and its fix.
      const first = sure.find(({ flaw }) => flaw.kind) ?? sure[0] ?? group[0]!
      const confirmed = await this.#retry(first.args, first.flaw)
      if (!confirmed) continue
      const budget = 'value' in first.outcome || first.outcome.kind === 'threw' ? shrinkBudget : 0
      this.#report(await shrink(confirmed, this.#inputs, budget, (args) => this.#retry(args, first.flaw)))
    }
  }

  async checkInvalid(invalid: ReturnType<typeof breaches>): Promise<void> {
    const carried = this.#carried(invalid, ({ args }) => args)
    const outcomes = await this.#context.library.sendEach(carried.map(({ args }) => this.#request(args)))
    this.#tally.compared(
      `${this.#platform} bridge`,
      this.#skill.name,
      outcomes.filter(({ kind }) => kind !== 'withheld').length,
    )
    if (this.#tally.isFaulty(this.#platform, this.#skill.name)) return
    for (const [index, { args, violation }] of carried.entries()) {
      const outcome = outcomes[index]!
      const flaw = this.#judge.ofInvalid(args, violation.path, outcome)
      if (flaw) return this.#report({ args, outcome, flaw })
    }
  }

  #carried<Input>(inputs: Input[], argsOf: (input: Input) => unknown): Input[] {
    return inputs.filter((input) => {
      const reason = this.#encoding.cannotCarry(this.#skill, argsOf(input))
      if (reason) this.#tally.uncarried(`${this.#platform} bridge`, reason)
      return !reason
    })
  }

  #request(args: unknown): Request & { payload: unknown } {
    const skill = this.#skill.name
    try {
      const payload = this.#encoding.payload(this.#encoding.encode({ skill, args }, this.#skill))
      return { kind: 'bridge', platform: this.#platform, skill, payload }
    } catch (error) {
      throw new GateError(
        `The config's "encode" for ${this.#platform} threw on a call to ${skill}: ${messageOf(error)}`,
      )
    }
  }

  async #cross(list: unknown[]): Promise<Crossing[]> {
    const outcomes = await this.#context.library.sendEach(list.map((args) => this.#request(args)))
    return outcomes
      .map((outcome, index) => ({ args: list[index], outcome }))
      .filter(({ outcome }) => outcome.kind !== 'withheld')
  }

  async #retry(args: unknown, like: Flaw): Promise<Found | undefined> {
    const [crossing] = this.#encoding.cannotCarry(this.#skill, args) ? [] : await this.#cross([args])
    const flaws = crossing ? this.#judge.ofValid(args, crossing.outcome) : []
    const flaw = flaws.find(
      ({ code, kind, doubtful }) => code === like.code && kind === like.kind && doubtful === like.doubtful,
    )
    return crossing && flaw && { ...crossing, flaw }
  }

  #report({ args, outcome, flaw }: Found): void {
    const bridged = 'value' in outcome ? (JSON.stringify(outcome.value, null, 2) ?? 'nothing') : undefined
    this.#tally.report(this.#platform, {
      code: flaw.code,
      skill: this.#skill.name,
      severity: flaw.doubtful ? 'warning' : undefined,
      message: `The ${this.#platform} bridge ${flaw.what}.`,
      hint: flaw.hint,
      input: args,
      ...(bridged === undefined
        ? { observed: outcome.text }
        : {
            diff: [
              { label: 'sent', text: JSON.stringify(args, null, 2) },
              { label: `${this.#platform} bridge`, text: bridged },
            ],
          }),
    })
  }
}

function validArguments(
  { cases, settings }: Context,
  skill: Skill,
  inputs: SkillInputs,
  base: JsonObject,
): unknown[] {
  const written = cases.flatMap(({ steps }) =>
    steps.filter((step) => step.skill === skill.name).map((step) => step.args),
  )
  const freeText = new Set(
    inputs.fields.filter(({ role }) => role === 'text').map(({ path }) => placeOf(path)),
  )
  return distinct([
    base,
    ...probes(inputs, base, true),
    ...[...written, ...skill.examples].filter((args) => inputs.isValid(args)),
    // Free text has been probed, with values chosen for this purpose.
    ...inputs
      .valid(base)
      .filter(({ path }) => !path || !freeText.has(placeOf(path)))
      .map(({ args }) => args),
    ...Array.from(inputs.random(Math.ceil(settings.runs / 4), base), ({ args }) => args),
  ])
}

/** No handler runs here, so every skill is checked, callable or not. */
export async function checkBridges(context: Context, tally: Tally): Promise<void> {
  const bridges = context.library.abilities.bridges.flatMap((name): [string, Encoding][] => {
    const encoding = encodingOf(name, context.settings)
    if (!encoding)
      context.notChecked({
        reason: `the "${name}" bridge, as its payload is unknown; give it an "encode" in "customPlatforms"`,
      })
    return encoding ? [[name, encoding]] : []
  })
  if (bridges.length === 0) return
  for (const skill of context.skills.filter(({ disabled }) => !disabled)) {
    context.progress(`bridges of ${skill.name}`)
    const inputs = context.inputs(skill)
    const base = inputs.minimal()
    if (!base) {
      context.notChecked({ skill: skill.name, reason: inputs.unusable ?? 'no arguments fit its schema' })
      continue
    }
    const [valid, invalid, judge] = [
      validArguments(context, skill, inputs, base),
      breaches(inputs, base),
      new Judge(inputs),
    ]
    for (const bridge of bridges.filter(([name]) => servedBy(name, context.settings)(skill))) {
      const trial = new Trial(context, tally, bridge, skill, judge)
      await trial.checkValid(valid)
      await trial.checkInvalid(invalid)
    }
  }
}
