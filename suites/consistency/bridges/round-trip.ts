import type { Request } from '../../../harness/core/call.ts'
import { GateError, messageOf } from '../../../harness/core/errors.ts'
import type { InvalidInput } from '../../../harness/core/inputs.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import type { Encoding } from '../../../harness/platforms/driver.ts'
import { shrinkCall } from '../../../harness/sequence/index.ts'
import type { Context } from '../codes.ts'
import { mangled } from '../damage.ts'
import type { Tally } from '../tally.ts'
import { answersOtherwise } from './effect.ts'
import { Judge, type Crossing, type Flaw } from './flaws.ts'

const shrinkBudget = 200
const askedDoubts = 3

export interface Bridge {
  platform: string
  encoding: Encoding
}

type Found = Crossing & { flaw: Flaw }

/** Damage of a known kind comes with its cause and its fix. Any change to text may also hit text beyond ASCII. */
function clearest(defects: Found[]): Found | undefined {
  const plain = defects.filter(({ flaw }) => flaw.kind !== mangled.name)
  return plain.find(({ flaw }) => flaw.kind) ?? plain[0] ?? defects[0]
}

/** One skill's arguments on their way through one bridge. */
export class RoundTrip {
  readonly #context: Context
  readonly #tally: Tally
  readonly #platform: string
  readonly #encoding: Encoding
  readonly #skill: Skill
  readonly #judge: Judge

  constructor(context: Context, tally: Tally, { platform, encoding }: Bridge, skill: Skill) {
    this.#context = context
    this.#tally = tally
    this.#platform = platform
    this.#encoding = encoding
    this.#skill = skill
    this.#judge = new Judge(context.inputs(skill))
  }

  async checkValid(valid: unknown[]): Promise<void> {
    const crossings = await this.#cross(valid.filter((args) => this.#carries(args)))
    this.#count(crossings)
    if (crossings.length === 0)
      this.#context.notChecked({
        skill: this.#skill.name,
        reason: `no arguments of it could be sent through the ${this.#platform} bridge`,
      })

    const found = crossings.flatMap((crossing) => this.#flawsIn(crossing))
    const changed = new Set(
      found.filter(({ flaw }) => flaw.code === 'bridge-changes-argument').map(({ flaw }) => flaw.place),
    )
    // What damages one value tends to lose others in the same field, or to make the bridge throw on them.
    const isOwnDefect = ({ flaw: { code, place } }: Found): boolean =>
      code === 'bridge-refuses-valid'
        ? changed.size === 0
        : code === 'bridge-changes-argument' || !changed.has(place)
    for (const group of groupBy(found.filter(isOwnDefect), ({ flaw }) => flaw.code).values()) {
      const defect = clearest(group.filter(({ flaw }) => flaw.certainty === 'defect'))
      await (defect ? this.#reportSmallest(defect) : this.#settle(group))
    }
  }

  async checkInvalid(invalid: InvalidInput[]): Promise<void> {
    const pathOf = new Map(invalid.map(({ args, violation }) => [args, violation.path]))
    const crossings = await this.#cross([...pathOf.keys()].filter((args) => this.#carries(args)))
    this.#count(crossings)
    if (this.#tally.isFaulty(this.#platform, this.#skill.name)) return
    for (const crossing of crossings) {
      const flaw = this.#judge.ofInvalid(crossing, pathOf.get(crossing.args)!)
      if (flaw) return this.#report({ ...crossing, flaw })
    }
  }

  /** A doubt only, since a command may be registered for guilds alone. */
  async checkDirectMessage(args: unknown): Promise<void> {
    const { directMessage } = this.#encoding
    const skill = this.#skill
    if (!directMessage || this.#tally.isFaulty(this.#platform, skill.name) || !this.#carries(args)) return
    const [crossing] = await this.#cross([args], directMessage)
    if (crossing?.outcome.kind !== 'threw') return
    const what = `throws ${crossing.outcome.errorName} on a command from a direct message`
    const hint =
      'Read interaction.member?.user ?? interaction.user. A direct message has no member and no guild.'
    this.#report({ ...crossing, flaw: { code: 'bridge-refuses-valid', certainty: 'doubt', what, hint } })
  }

  #carries(args: unknown): boolean {
    const reason = this.#encoding.cannotCarry(this.#skill, args)
    if (reason) this.#tally.uncarried(`${this.#platform} bridge`, reason)
    return !reason
  }

  #count(crossings: Crossing[]): void {
    this.#tally.compared(`${this.#platform} bridge`, this.#skill.name, crossings.length)
  }

  #encode(args: unknown): unknown {
    const skill = this.#skill.name
    try {
      return this.#encoding.encode({ skill, args }, this.#skill)
    } catch (error) {
      throw new GateError(
        `The config's "encode" for ${this.#platform} threw on a call to ${skill}: ${messageOf(error)}`,
      )
    }
  }

  async #cross(list: unknown[], payloadOf = this.#encoding.payload): Promise<Crossing[]> {
    const payloads = list.map((args) => payloadOf(this.#encode(args)))
    const outcomes = await this.#context.library.sendEach(
      payloads.map((payload): Request => ({
        kind: 'bridge',
        platform: this.#platform,
        skill: this.#skill.name,
        payload,
      })),
    )
    return outcomes
      .map((outcome, index) => ({ args: list[index], payload: payloads[index], outcome }))
      .filter(({ outcome }) => outcome.kind !== 'withheld')
  }

  #flawsIn(crossing: Crossing): Found[] {
    return this.#judge.ofValid(crossing).map((flaw) => ({ ...crossing, flaw }))
  }

  async #retry(args: unknown, like: Flaw): Promise<Found | undefined> {
    const crossings = this.#encoding.cannotCarry(this.#skill, args) ? [] : await this.#cross([args])
    return crossings
      .flatMap((crossing) => this.#flawsIn(crossing))
      .find(
        ({ flaw }) => flaw.code === like.code && flaw.kind === like.kind && flaw.certainty === like.certainty,
      )
  }

  async #reportSmallest({ args, outcome, flaw }: Found): Promise<void> {
    const confirmed = await this.#retry(args, flaw)
    if (!confirmed) return
    const maxRuns = outcome.kind === 'crashed' || outcome.kind === 'timed-out' ? 0 : shrinkBudget
    const inputs = this.#context.inputs(this.#skill)
    this.#report(
      await shrinkCall(
        { skill: this.#skill.name, args },
        confirmed,
        (smaller) => this.#retry(smaller, flaw),
        { inputs, maxRuns },
      ),
    )
  }

  /** Whether a change matters is for the skill to say, if it may be asked. */
  async #settle(unsure: Found[]): Promise<void> {
    const byPlace = [...groupBy(unsure, ({ flaw }) => flaw.place).values()]
    for (const found of byPlace.flatMap((same) => same.slice(0, askedDoubts))) {
      if (!(await answersOtherwise(this.#context, this.#skill, found, found.flaw.place))) continue
      const what = `${found.flaw.what}, and the skill then gives another answer`
      return this.#report({ ...found, flaw: { ...found.flaw, certainty: 'defect', what } })
    }
    const doubt = unsure.find(({ flaw }) => flaw.certainty === 'doubt')
    if (doubt) await this.#reportSmallest(doubt)
  }

  #report({ args, outcome, flaw }: Found): void {
    const sent = { label: 'sent', text: JSON.stringify(args, null, 2) }
    const label = `${this.#platform} bridge`
    this.#tally.report(this.#platform, {
      code: flaw.code,
      skill: this.#skill.name,
      severity: flaw.certainty === 'defect' ? undefined : 'warning',
      message: `The ${label} ${flaw.what}.`,
      hint: flaw.hint,
      input: args,
      ...('value' in outcome
        ? { diff: [sent, { label, text: JSON.stringify(outcome.value, null, 2) ?? 'nothing' }] }
        : { observed: outcome.text }),
    })
  }
}
