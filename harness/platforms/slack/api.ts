import type { JsonObject } from '../../core/json.ts'
import { textOf } from '../../schema/reading/keywords.ts'
import { Conversation } from '../conversation.ts'
import type { ApiAnswer, ApiRequest } from '../stand-in.ts'
import { postOf } from './message.ts'
import { freshChannel, messageTimestamp, workspace } from './payloads.ts'

/** The id of the message that a command is acknowledged with. */
export const ackId = 'ack'
export const maxResponseUrlUses = 5

const accepted = { status: 200, json: { ok: true } }
const invalidBlocks = { ok: false, error: 'invalid_blocks' }

/** The channel in which one command or event is answered. */
export class Channel extends Conversation {
  readonly id = freshChannel()
  responseUrlUses = 0
}

function answerResponseUrl(channel: Channel, body: JsonObject): ApiAnswer {
  if (++channel.responseUrlUses > maxResponseUrlUses)
    return { status: 404, json: { ok: false, error: 'used_url' } }
  const original = channel.posts[0]?.id ?? ackId
  if (String(body.delete_original) === 'true') channel.remove(original)
  const post = postOf(String(body.replace_original) === 'true' ? original : messageTimestamp(), body)
  channel.add(post)
  return post.rejection ? { status: 400, json: invalidBlocks } : accepted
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
  const post = postOf(ts, body)
  if (method === 'chat.delete') channel?.remove(ts)
  else channel?.add(post)
  if (post.rejection) return invalidBlocks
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
    const channel = this.channels.get(name)
    if (channel) return answerResponseUrl(channel, body)
    this.lateResponses++
    return accepted
  }
}
