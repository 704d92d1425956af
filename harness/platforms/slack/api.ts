import { isObject, parseJson, type JsonObject } from '../../core/json.ts'
import { listOf, textOf } from '../../schema/reading/keywords.ts'
import { Conversation, type Post } from '../conversation.ts'
import type { ApiAnswer, ApiRequest } from '../stand-in.ts'
import { messageTimestamp, workspace } from './payloads.ts'

/** The id of the message that a command is acknowledged with. */
export const ackId = 'ack'
export const maxResponseUrlUses = 5
export const responseUrlLifeMs = 30 * 60_000

/** A piece of a message. Slack reads mentions and entities in all but `plain_text`. */
export interface Passage {
  text: string
  plain: boolean
}

function passagesIn(node: unknown): Passage[] {
  if (Array.isArray(node)) return node.flatMap(passagesIn)
  if (!isObject(node)) return []
  if (typeof node.text === 'string')
    return [{ text: node.text, plain: node.type === 'plain_text' || node.type === 'text' }]
  return [node.text, node.fields, node.elements, node.blocks].flatMap(passagesIn)
}

/** The Web API takes lists as JSON text in a form. */
const listIn = (value: unknown): unknown[] => listOf(typeof value === 'string' ? parseJson(value) : value)

/** What a reader sees. Beside blocks, `text` is only the notification. */
export function passagesOf(message: JsonObject): Passage[] {
  const blocks = passagesIn(listIn(message.blocks))
  const text = textOf(message.text ?? message.markdown_text)
  return [
    ...(blocks.length > 0 ? blocks : [{ text, plain: false }]),
    ...passagesIn(listIn(message.attachments)),
  ]
}

const entities: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' }

export function postOf(id: string, body: JsonObject): Post {
  const read = ({ text, plain }: Passage): string =>
    plain ? text : text.replace(/&(?:amp|lt|gt);/g, (entity) => entities[entity]!)
  return { id, body, text: passagesOf(body).map(read).filter(Boolean).join('\n') }
}

/** The channel in which one command or event is answered. */
export class Channel extends Conversation {
  responseUrlUses = 0
  readonly openedAt = performance.now()
}

function answerResponseUrl(channel: Channel | undefined, body: JsonObject): ApiAnswer {
  const gone = (error: string): ApiAnswer => ({ status: 404, json: { ok: false, error } })
  if (channel) {
    if (++channel.responseUrlUses > maxResponseUrlUses) return gone('used_url')
    if (performance.now() - channel.openedAt > responseUrlLifeMs) return gone('expired_url')
    const original = channel.posts[0]?.id ?? ackId
    if (String(body.delete_original) === 'true') channel.remove(original)
    channel.add(postOf(String(body.replace_original) === 'true' ? original : messageTimestamp(), body))
  }
  return { status: 200, json: { ok: true } }
}

function answerMethod(method: string, channel: Channel | undefined, body: JsonObject): JsonObject {
  if (method === 'auth.test') {
    const { team, bot, botUser } = workspace
    return {
      url: 'https://skillgate.slack.invalid/',
      team: 'skillgate',
      user: 'app',
      team_id: team,
      user_id: botUser,
      bot_id: bot,
    }
  }
  if (!/^chat\.(?:postMessage|postEphemeral|update|delete)$/.test(method)) return {}
  const ts = textOf(body.ts) || messageTimestamp()
  if (method === 'chat.delete') channel?.remove(ts)
  else channel?.add(postOf(ts, body))
  return { channel: body.channel, ts, message_ts: ts, message: { type: 'message', text: body.text, ts } }
}

/** Slack's `response_url` and Web API. Every method is answered, since clients retry a failure for half an hour. */
export class SlackApi {
  /** The channels in which an answer is awaited, by id. */
  readonly channels = new Map<string, Channel>()
  /** Posts to the `response_url` of a command that is over. */
  lateResponses = 0

  answer({ path, body }: ApiRequest): ApiAnswer {
    const name = path.slice(path.lastIndexOf('/') + 1)
    if (!path.startsWith('/commands/'))
      return {
        status: 200,
        json: { ok: true, ...answerMethod(name, this.channels.get(textOf(body.channel)), body) },
      }
    if (!this.channels.has(name)) this.lateResponses++
    return answerResponseUrl(this.channels.get(name), body)
  }
}
