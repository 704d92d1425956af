import { isObject, parseJson, type JsonObject } from '../../core/json.ts'
import { objectOf, textOf } from '../../schema/reading/keywords.ts'
import { Conversation } from '../conversation.ts'
import type { ApiAnswer, ApiRequest } from '../stand-in.ts'
import { maxContentLength, postOf } from './message.ts'
import { applicationId, channelId, snowflake } from './payloads.ts'

export const responseTypes = { pong: 1, message: 4, deferred: 5, modal: 9 }

const bot = { id: applicationId, username: 'app', discriminator: '0', avatar: null, bot: true }
const unknownWebhook = { status: 404, json: { message: 'Unknown Webhook', code: 10_015 } }
const invalidBody = { status: 400, json: { message: 'Invalid Form Body', code: 50_035 } }

/** One interaction, from its first response to its last follow-up. */
export class Interaction extends Conversation {
  /** The first response, whether it came inline or through the callback endpoint. */
  response: { body: JsonObject; afterMs: number } | undefined
  readonly #openedAt = performance.now()

  respond(body: JsonObject, files: string[] = []): void {
    this.response ??= { body, afterMs: performance.now() - this.#openedAt }
    if (body.type === responseTypes.message) this.addFirst(postOf('@original', objectOf(body.data), files))
  }
}

function messageObject(id: string, { content = '', embeds = [] }: JsonObject): JsonObject {
  return {
    id: id === '@original' ? snowflake() : id,
    type: 20,
    channel_id: channelId,
    author: bot,
    timestamp: new Date().toISOString(),
    edited_timestamp: null,
    content,
    embeds,
    attachments: [],
    mentions: [],
    mention_roles: [],
    mention_everyone: false,
    pinned: false,
    tts: false,
  }
}

function answerWebhook(
  interaction: Interaction,
  id: string | undefined,
  { method, body, files }: ApiRequest,
): ApiAnswer {
  const current = interaction.posts.findLast((post) => post.id === id && !post.rejection)?.body ?? {}
  if (id && method === 'GET') return { status: 200, json: messageObject(id, current) }
  if (id && method === 'DELETE') {
    interaction.remove(id)
    return { status: 204 }
  }
  // An edit keeps the parts that it leaves out.
  const post = postOf(id ?? snowflake(), { ...current, ...body }, files)
  interaction.add(post)
  return post.rejection ? invalidBody : { status: 200, json: messageObject(post.id, post.body) }
}

/** Discord's API as far as an interaction needs it. `interactions` are the open ones, by token. */
export function answerAsDiscord(interactions: Map<string, Interaction>, sent: ApiRequest): ApiAnswer {
  const payload = parseJson(textOf(sent.body.payload_json))
  const request = isObject(payload) ? { ...sent, body: payload } : sent
  const { path, body, files, query } = request

  const callback = /\/interactions\/(\d+)\/([^/]+)\/callback$/.exec(path)
  if (callback) {
    interactions.get(callback[2]!)?.respond(body, files)
    if (query.get('with_response') !== 'true') return { status: 204 }
    return { status: 200, json: { interaction: { id: callback[1], type: 2 } } }
  }
  const webhook = /\/webhooks\/(\w+)\/([^/]+)(?:\/messages\/([^/]+))?$/.exec(path)
  if (webhook) {
    if (webhook[1] !== applicationId) return unknownWebhook
    // A token outlives our interest in it, and an app must not fail for that.
    const interaction = interactions.get(webhook[2]!) ?? new Interaction({ messageLimit: maxContentLength })
    return answerWebhook(interaction, webhook[3], request)
  }
  // Apps often register their commands and look themselves up as they start.
  if (path.endsWith('/commands')) return { status: 200, json: [] }
  return path.endsWith('/@me')
    ? { status: 200, json: bot }
    : { status: 404, json: { message: '404: Not Found', code: 0 } }
}
