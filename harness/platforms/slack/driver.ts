import type { Outcome } from '../../core/call.ts'
import { isObject, parseJson, type JsonObject } from '../../core/json.ts'
import type { SlackCommand } from '../../core/platform.ts'
import type { SlackSettings } from '../../core/settings/platform.ts'
import { startApp, type App } from '../app.ts'
import type { Driver, Host } from '../driver.ts'
import { failureOf, HttpDriver, isSuccess, timedOut, type HttpResult } from '../http.ts'
import { serveStandIn, withStandIn, type StandIn } from '../stand-in.ts'
import { suppliesOf } from '../supplies.ts'
import { answerAsSlack, Channel } from './api.ts'
import { eventCallback, freshChannel, slackSignature, slashCommand } from './payloads.ts'

/** What one section block holds. Apps split there, or at the 4,000 characters that are advised for `text`. */
const messageLimit = 3000

/** A request from Slack, not yet signed. */
export interface SlackRequest {
  kind: 'command' | 'event'
  body: string
}

export const eventRequest = (envelope: JsonObject): SlackRequest => ({
  kind: 'event',
  body: JSON.stringify(envelope),
})

export class SlackDriver extends HttpDriver implements Driver<SlackCommand> {
  readonly messageLimit = messageLimit
  readonly settings: SlackSettings
  readonly #secret: string
  readonly #apiOrigin: string
  readonly #open: Map<string, Channel>

  private constructor(
    app: App,
    api: StandIn,
    open: Map<string, Channel>,
    secret: string,
    settings: SlackSettings,
  ) {
    super(app, api)
    this.settings = settings
    this.#secret = secret
    this.#apiOrigin = api.origin
    this.#open = open
  }

  static async start(host: Host, settings: SlackSettings): Promise<SlackDriver> {
    const { ports, slackSecret } = suppliesOf(host.launcher, host.settings)
    const open = new Map<string, Channel>()
    const api = await serveStandIn("Slack's API", ports.slack, (request) => answerAsSlack(open, request))
    const app = await withStandIn(api, startApp(host, 'slack', settings, '/slack/events'))
    const eventsUrl = settings.eventsUrl && host.launcher.expand(settings.eventsUrl)
    return new SlackDriver(app, api, open, slackSecret, { ...settings, eventsUrl })
  }

  /** Each call has a channel of its own, which is how a later message is matched with it. */
  async inChannel<Result>(work: (channel: Channel, id: string) => Promise<Result>): Promise<Result> {
    const id = freshChannel()
    const channel = new Channel({ messageLimit, placeholder: this.settings.placeholder })
    this.#open.set(id, channel)
    try {
      return await work(channel, id)
    } finally {
      this.#open.delete(id)
    }
  }

  /** A call as a slash command, or as an event when the app has no command or `kind` asks for one. */
  requestFor(
    message: SlackCommand,
    channel: string,
    kind = this.settings.command ? 'command' : 'event',
  ): SlackRequest {
    if (kind === 'event')
      return eventRequest(eventCallback(this.settings.event ?? 'app_mention', message.text, channel))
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
      channel.show('ack', isObject(message) ? message : { text: ack.text })
    }
    const outcome = await channel.answer(timeoutMs - ack.durationMs)
    if (outcome) return { ack, outcome }
    const { kind, text } = timedOut('slack', timeoutMs)
    return {
      ack,
      outcome: {
        kind,
        text: `${text} It took the request, but no message reached response_url or the stand-in at SLACK_API_URL.`,
      },
    }
  }

  deliver(message: SlackCommand, _skill: string, timeoutMs: number): Promise<Outcome> {
    return this.inChannel(
      async (channel, id) => (await this.play(this.requestFor(message, id), channel, timeoutMs)).outcome,
    )
  }
}
