import type { Outcome } from '../../core/call.ts'
import { isObject, parseJson, type JsonObject } from '../../core/json.ts'
import type { SlackCommand } from '../../core/platform.ts'
import type { SlackSettings } from '../../core/settings/platform.ts'
import { objectOf } from '../../schema/reading/keywords.ts'
import { startApp, type App } from '../app.ts'
import type { Driver, Host } from '../driver.ts'
import { failureOf, HttpDriver, isSuccess, unheard, type HttpResult } from '../http.ts'
import { serveStandIn, withStandIn, type StandIn } from '../stand-in.ts'
import { credentialsOf } from '../credentials.ts'
import { ackId, Channel, SlackApi } from './api.ts'
import { escaped, maxSectionLength, postOf } from './message.ts'
import { eventCallback, slackSignature, slashCommand } from './payloads.ts'

/** A request from Slack, not yet signed. */
export interface SlackRequest {
  kind: 'command' | 'event'
  body: string
}

export const eventRequest = (envelope: JsonObject): SlackRequest => ({
  kind: 'event',
  body: JSON.stringify(envelope),
})

/** What stands for `{skill}` in a command. */
function skillIn(command: string, template: string): string {
  const [before = '', after = ''] = template.split('{skill}')
  return command.slice(before.length, command.length - after.length)
}

export class SlackDriver extends HttpDriver implements Driver<SlackCommand> {
  /** Apps split at the end of a section, or at the 4,000 characters that are advised for `text`. */
  readonly messageLimit = maxSectionLength
  readonly placeholder: string | undefined
  readonly settings: SlackSettings
  /** The kinds of request that the app takes. Calls go as the first. */
  readonly kinds: SlackRequest['kind'][]
  readonly api: SlackApi
  readonly #secret: string
  readonly #apiOrigin: string

  private constructor(app: App, server: StandIn, api: SlackApi, secret: string, settings: SlackSettings) {
    super(app, server)
    this.settings = settings
    this.placeholder = settings.placeholder
    this.#secret = secret
    this.#apiOrigin = server.origin
    this.api = api
    this.kinds = (['command', 'event'] as const).filter((kind) => settings[kind])
  }

  static async start(host: Host, settings: SlackSettings): Promise<SlackDriver> {
    const { ports, slackSecret } = credentialsOf(host.launcher, host.settings)
    const api = new SlackApi(`http://127.0.0.1:${ports.slack}`)
    const server = await serveStandIn("Slack's API", ports.slack, (request) => api.answer(request))
    const app = await withStandIn(server, startApp(host, 'slack', settings, '/slack/events'))
    const eventsUrl = settings.eventsUrl && host.launcher.expand(settings.eventsUrl)
    return new SlackDriver(app, server, api, slackSecret, { ...settings, eventsUrl })
  }

  /** Each call has a channel of its own, which is how a later message is matched with it. */
  openChannel(): Channel {
    const channel = new Channel({ messageLimit: this.messageLimit, placeholder: this.placeholder })
    this.api.channels.set(channel.id, channel)
    return channel
  }

  requestFor(message: SlackCommand, channel: string, kind = this.kinds[0]): SlackRequest {
    const { command, event = 'app_mention' } = this.settings
    // An event has no command, so its text must name the skill.
    const namesSkill = command && command.includes('{skill}') && !this.settings.model
    const said = namesSkill ? `${skillIn(message.command, command)} ${message.text}` : message.text
    if (kind === 'event') {
      const envelope = eventCallback(event, escaped(said), channel)
      const open = this.api.channels.get(channel)
      if (open) open.trigger = { ...objectOf(envelope.event), type: 'message' }
      return eventRequest(envelope)
    }
    const fields = slashCommand(message, { channel, responseUrl: `${this.#apiOrigin}/commands/${channel}` })
    return { kind: 'command', body: new URLSearchParams(fields).toString() }
  }

  sign({ body }: SlackRequest, timeMs?: number): Record<string, string> {
    return slackSignature(this.#secret, body, timeMs)
  }

  post(request: SlackRequest, timeoutMs: number, headers = this.sign(request)): Promise<HttpResult> {
    const isEvent = request.kind === 'event'
    const contentType = isEvent ? 'application/json' : 'application/x-www-form-urlencoded'
    const url = isEvent ? this.settings.eventsUrl : undefined
    return this.client.send(
      { url, headers: { 'content-type': contentType, ...headers }, body: request.body },
      timeoutMs,
    )
  }

  /** Sends a request and waits for its answer in the channel. */
  async play(
    request: SlackRequest,
    channel: Channel,
    timeoutMs: number,
    headers?: Record<string, string>,
  ): Promise<{ ack: HttpResult; outcome: Outcome }> {
    const ack = await this.post(request, timeoutMs, headers)
    if (!isSuccess(ack)) return { ack, outcome: failureOf(ack) }
    if (request.kind === 'command' && ack.text !== '') {
      const message = ack.contentType.includes('json') ? parseJson(ack.text) : undefined
      const post = postOf(ackId, isObject(message) ? message : { text: ack.text })
      // An acknowledgement may be `response_type` alone, which shows the command to the channel.
      if (post.text !== '' || post.body.blocks) channel.addFirst(post)
    }
    const outcome = await channel.answer(timeoutMs - ack.durationMs)
    return {
      ack,
      outcome: outcome ?? unheard('slack', timeoutMs, 'response_url or the stand-in at SLACK_API_URL'),
    }
  }

  async deliver(message: SlackCommand, _skill: string, timeoutMs: number): Promise<Outcome> {
    const channel = this.openChannel()
    const { outcome } = await this.play(this.requestFor(message, channel.id), channel, timeoutMs)
    this.api.channels.delete(channel.id)
    return outcome
  }
}
