import { isObject, parseJson, type JsonObject } from '../../core/json.ts'
import { objectOf, textOf } from '../../schema/reading/keywords.ts'
import { Conversation } from '../conversation.ts'
import type { ApiAnswer, ApiRequest, RequestContent } from '../stand-in.ts'
import { componentsV2 } from './components.ts'
import { bot, lookUp } from './directory.ts'
import { maxContentLength, postOf } from './message.ts'
import { applicationId, channelId, snowflake } from './payloads.ts'

export const responseTypes = { pong: 1, message: 4, deferred: 5, modal: 9 }

const original = '@original'
const unknownWebhook = { status: 404, json: { message: 'Unknown Webhook', code: 10_015 } }
const invalidBody = { status: 400, json: { message: 'Invalid Form Body', code: 50_035 } }
const acknowledged = {
  status: 400,
  json: { message: 'Interaction has already been acknowledged.', code: 40_060 },
}

/** A message with files is multipart, with its JSON in one field. */
export function payloadOf({ body }: RequestContent): JsonObject {
  const payload = parseJson(textOf(body.payload_json))
  return isObject(payload) ? payload : body
}

/** One interaction, from its first response to its last follow-up. */
export class Interaction extends Conversation {
  /** The first response, whether it came inline or through the callback endpoint. */
  response: { body: JsonObject; afterMs: number } | undefined
  /** A second one, which Discord refuses. */
  repeated: JsonObject | undefined
  readonly originalId = snowflake()
  readonly #openedAt = performance.now()

  /** False if it has been acknowledged already. */
  respond(body: JsonObject, files: string[] = []): boolean {
    if (this.response) {
      if (body.type !== undefined) this.repeated ??= body
      return false
    }
    this.response = { body, afterMs: performance.now() - this.#openedAt }
    if (body.type === responseTypes.message) this.addFirst(postOf(original, objectOf(body.data), files))
    return true
  }
}

function messageObject(id: string, { content, embeds, components, flags }: JsonObject): JsonObject {
  return {
    id,
    type: 20,
    channel_id: channelId,
    author: bot,
    timestamp: new Date().toISOString(),
    edited_timestamp: null,
    content: content ?? '',
    embeds: embeds ?? [],
    components: components ?? [],
    flags: flags ?? 0,
    attachments: [],
    mentions: [],
    mention_roles: [],
    mention_everyone: false,
    pinned: false,
    tts: false,
  }
}

/** An edit keeps the parts that it leaves out. New text is searched for mentions by the edit's own rule alone. */
function edited({ allowed_mentions: mentions, ...current }: JsonObject, edit: JsonObject): JsonObject {
  const isRewritten = 'content' in edit || 'components' in edit
  const flags = Number(edit.flags ?? current.flags ?? 0) | (Number(current.flags) & componentsV2)
  return { ...current, ...(!isRewritten && { allowed_mentions: mentions }), ...edit, ...(flags && { flags }) }
}

function answerWebhook(interaction: Interaction, named: string | undefined, request: ApiRequest): ApiAnswer {
  const id = named === interaction.originalId ? original : (named ?? snowflake())
  const publicId = id === original ? interaction.originalId : id
  const current = interaction.posts.findLast((post) => post.id === id && !post.rejection)?.body ?? {}
  if (request.method === 'GET') return { status: 200, json: messageObject(publicId, current) }
  if (request.method === 'DELETE') {
    interaction.remove(id)
    return { status: 204 }
  }
  const post = postOf(id, edited(current, payloadOf(request)), request.files)
  interaction.add(post)
  return post.rejection ? invalidBody : { status: 200, json: messageObject(publicId, post.body) }
}

function answerCallback(interaction: Interaction, id: string, request: ApiRequest): ApiAnswer {
  const response = payloadOf(request)
  if (!interaction.respond(response, request.files)) return acknowledged
  if (response.type === responseTypes.message && interaction.posts[0]?.rejection) return invalidBody
  if (request.query.get('with_response') !== 'true') return { status: 204 }
  const { originalId } = interaction
  const isLoading = response.type === responseTypes.deferred
  return {
    status: 200,
    json: {
      interaction: { id, type: 2, response_message_id: originalId, response_message_loading: isLoading },
      resource: { type: response.type, message: messageObject(originalId, objectOf(response.data)) },
    },
  }
}

/** Discord's API as far as an interaction needs it. `interactions` are the open ones, by token. */
export function answerAsDiscord(interactions: Map<string, Interaction>, request: ApiRequest): ApiAnswer {
  const { method, path } = request
  // A token outlives our interest in it, and an app must not fail for that.
  const interactionOf = (token: string): Interaction =>
    interactions.get(token) ?? new Interaction({ messageLimit: maxContentLength })

  const callback = /\/interactions\/(\d+)\/([^/]+)\/callback$/.exec(path)
  if (callback) return answerCallback(interactionOf(callback[2]!), callback[1]!, request)
  const webhook = /\/webhooks\/(\w+)\/([^/]+)(?:\/messages\/([^/]+))?$/.exec(path)
  if (webhook)
    return webhook[1] === applicationId
      ? answerWebhook(interactionOf(webhook[2]!), webhook[3], request)
      : unknownWebhook
  if (method === 'POST' && /\/channels\/\d+\/messages$/.test(path))
    return answerWebhook(interactionOf(''), undefined, request)
  if (/\/typing$|\/reactions\/[^/]+\/@me$/.test(path)) return { status: 204 }
  const json = lookUp(method, path, parseJson(request.text))
  return json ? { status: 200, json } : { status: 404, json: { message: '404: Not Found', code: 0 } }
}
