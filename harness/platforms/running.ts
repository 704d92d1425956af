import { isStepOf } from '../cases/index.ts'
import type { Call, Outcome } from '../core/call.ts'
import { messageOf } from '../core/errors.ts'
import { forEachLeaf } from '../core/json.ts'
import type { LivePlatform, Platforms } from '../core/platform.ts'
import type { ChatSettings } from '../core/settings/platform.ts'
import type { Skill } from '../core/skill.ts'
import { outcomeOfResult } from '../oracle/refusals.ts'
import type { Driver, Encoding, Host } from './driver.ts'
import type { ScriptedCall, Script } from './model/script.ts'
import { servedBy } from './served.ts'

type MessageOf<Of extends Driver> = Parameters<Of['deliver']>[0]

/** How to reach the skills of an app in which a model picks them. */
export interface Chat {
  settings: ChatSettings
  script: Script
}

/** The app wraps the model's last words in a reply of its own. If they are in there, they are the result. */
function relayed(outcome: Outcome, { result }: ScriptedCall): Outcome {
  if (outcome.kind !== 'ok' || result === undefined) return outcome
  let isWrapped = false
  forEachLeaf(outcome.value, (leaf) => (isWrapped ||= leaf === result))
  return isWrapped ? outcomeOfResult(result) : outcome
}

/** A driver behind the safe defaults. */
export class RunningPlatform<Of extends Driver = Driver> implements LivePlatform {
  readonly name: string
  readonly remote: boolean
  readonly driver: Of
  readonly serves: (skill: Skill) => boolean
  readonly #host: Host
  readonly #encoding: Encoding
  readonly #chat: Chat | undefined

  constructor(name: string, driver: Of, encoding: Encoding, host: Host, chat?: Chat) {
    this.name = name
    this.remote = driver.remote
    this.driver = driver
    this.#host = host
    this.#encoding = encoding
    this.#chat = chat
    this.serves = servedBy(name, host.settings)
  }

  cannotCarry(skill: Skill, args: unknown): string | undefined {
    if (!this.serves(skill)) return 'a skill that is not among its "skills"'
    if (this.#chat) return undefined
    return (
      this.#encoding.cannotCarry(skill, args) ??
      this.driver.cannotCarry?.(this.#encoding.encode({ skill: skill.name, args }, skill), skill)
    )
  }

  /** Why this call is not sent here, if it is not. */
  withholds(call: Call): string | undefined {
    const { library, settings } = this.#host
    const skill = library.skill(call.skill)
    const uncarried = skill && this.cannotCarry(skill, call.args)
    if (uncarried) return `${this.name} cannot carry ${uncarried}`
    if (this.remote && !settings.allowRemote && !settings.cases.some((userCase) => isStepOf(userCase, call)))
      return `the ${this.name} app is not on this machine, so it gets only your cases without --allow-remote`
    return library.permits(call, this.driver.url)
  }

  /** Lets `send` deliver a call in a way of its own. The caller has asked `withholds` first. */
  encoded<Result>(
    call: Call,
    send: (message: MessageOf<Of>, skill: string, cue?: ScriptedCall) => Promise<Result>,
  ): Promise<Result> {
    const chat = this.#chat
    if (!chat) return send(this.#encoding.encode(call, this.#host.library.skill(call.skill)), call.skill)
    return chat.script.cued(call, (cue) =>
      send(this.#encoding.prompt?.(cue.prompt, chat.settings), chat.settings.command, cue),
    )
  }

  /** As `encoded`, for a delivery that runs the skill. The run's records and its search for secrets get the outcome. */
  async played<Result extends { outcome: Outcome }>(
    call: Call,
    send: (message: MessageOf<Of>, skill: string) => Promise<Result>,
  ): Promise<Result> {
    const startedAt = performance.now()
    const result = await this.encoded(call, send)
    return { ...result, outcome: this.#host.observe(call, result.outcome, performance.now() - startedAt) }
  }

  async call(call: Call, timeoutMs: number): Promise<Outcome> {
    const startedAt = performance.now()
    try {
      const reason = this.withholds(call)
      if (reason) return { kind: 'withheld', text: reason }
      const outcome = await this.encoded(call, async (message, skill, cue) => {
        const answer = await this.driver.deliver(message, skill, timeoutMs)
        return cue ? relayed(answer, cue) : answer
      })
      return this.#host.observe(call, this.#decoded(outcome), performance.now() - startedAt)
    } catch (error) {
      return {
        kind: 'withheld',
        text: `the config's conventions for ${this.name} threw: ${messageOf(error)}`,
      }
    }
  }

  #decoded(outcome: Outcome): Outcome {
    const { decode } = this.#encoding
    return decode && outcome.kind === 'ok' ? outcomeOfResult(decode(outcome.value)) : outcome
  }
}

/** The live platforms with their drivers, which the checks of a platform's own rules need. */
export async function runningPlatforms(platforms: Platforms): Promise<RunningPlatform[]> {
  return (await platforms.live()).filter((platform) => platform instanceof RunningPlatform)
}
