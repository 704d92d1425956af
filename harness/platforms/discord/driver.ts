import type { KeyObject } from 'node:crypto'
import type { Outcome } from '../../core/call.ts'
import type { JsonObject } from '../../core/json.ts'
import type { DiscordCommand } from '../../core/platform.ts'
import type { DiscordSettings } from '../../core/settings/platform.ts'
import { startApp, type App } from '../app.ts'
import type { Driver, Host } from '../driver.ts'
import { failureOf, HttpDriver, isSuccess, unheard, type HttpResult } from '../http.ts'
import { serial } from '../ids.ts'
import { readContent, serveStandIn, withStandIn, type StandIn } from '../stand-in.ts'
import { credentialsOf } from '../credentials.ts'
import { answerAsDiscord, Interaction, payloadOf } from './api.ts'
import { maxContentLength } from './message.ts'
import { commandInteraction, discordKeys, discordSignature } from './payloads.ts'

export interface Played {
  interaction: Interaction
  outcome: Outcome
}

export class DiscordDriver extends HttpDriver implements Driver<DiscordCommand> {
  readonly messageLimit = maxContentLength
  readonly placeholder: string | undefined
  readonly #privateKey: KeyObject
  readonly #open: Map<string, Interaction>

  private constructor(
    app: App,
    api: StandIn,
    open: Map<string, Interaction>,
    seed: string,
    placeholder?: string,
  ) {
    super(app, api)
    this.#open = open
    this.#privateKey = discordKeys(seed).privateKey
    this.placeholder = placeholder
  }

  static async start(host: Host, settings: DiscordSettings): Promise<DiscordDriver> {
    const { ports, discordSeed } = credentialsOf(host.launcher, host.settings)
    const open = new Map<string, Interaction>()
    const api = await serveStandIn("Discord's API", ports.discord, (request) =>
      answerAsDiscord(open, request),
    )
    const app = await withStandIn(api, startApp(host, 'discord', settings, '/interactions'))
    return new DiscordDriver(app, api, open, discordSeed, settings.placeholder)
  }

  /** Apps escape Markdown with backslashes, and defuse mentions and code fences with a zero-width space. */
  unescape(text: string): string {
    return text.replace(/\\+(?=[!-/:-@[-`{-~])|\u200b/g, '')
  }

  sign(body: string): Record<string, string> {
    return discordSignature(this.#privateKey, body)
  }

  /** Posts an interaction, with a true signature unless another is given. */
  post(
    interaction: JsonObject,
    timeoutMs: number,
    sign = (body: string) => this.sign(body),
  ): Promise<HttpResult> {
    const body = JSON.stringify(interaction)
    return this.client.send(
      { headers: { 'content-type': 'application/json', ...sign(body) }, body },
      timeoutMs,
    )
  }

  /** Runs a command. With `staysOpen`, follow-ups still reach its interaction after the answer. */
  async play(
    command: DiscordCommand,
    timeoutMs: number,
    { directMessage = false, staysOpen = false } = {},
  ): Promise<Played> {
    const token = `token-${serial()}`
    const interaction = new Interaction({ messageLimit: maxContentLength, placeholder: this.placeholder })
    this.#open.set(token, interaction)
    try {
      const result = await this.post(commandInteraction(command, { token, directMessage }), timeoutMs)
      if (!isSuccess(result)) return { interaction, outcome: failureOf(result) }
      const inline = await readContent(result.contentType, result.text).catch(() => undefined)
      if (inline && Object.keys(inline.body).length > 0) interaction.respond(payloadOf(inline), inline.files)
      const outcome = await interaction.answer(timeoutMs - result.durationMs)
      return {
        interaction,
        outcome: outcome ?? unheard('discord', timeoutMs, 'the stand-in at DISCORD_API_URL'),
      }
    } finally {
      if (!staysOpen) this.#open.delete(token)
    }
  }

  async deliver(command: DiscordCommand, _skill: string, timeoutMs: number): Promise<Outcome> {
    return (await this.play(command, timeoutMs)).outcome
  }
}
