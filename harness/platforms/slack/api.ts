import type { JsonObject } from '../../core/json.ts'
import { objectOf, textOf } from '../../schema/reading/keywords.ts'
import { Conversation, type Post } from '../conversation.ts'
import { serial } from '../ids.ts'
import type { ApiAnswer, ApiRequest } from '../stand-in.ts'
import { directChannel, lookUps } from './directory.ts'
import { decoded, listIn, postOf, streamedPost, viewPost } from './message.ts'
import { freshChannel, messageTimestamp, workspace } from './payloads.ts'

/** The id of the message that a command is acknowledged with. */
export const ackId = 'ack'
export const maxResponseUrlUses = 5

const accepted = { status: 200, json: { ok: true } }
const refusalOf = ({ body }: Post): JsonObject => ({
  ok: false,
  error: body.blocks ? 'invalid_blocks' : 'no_text',
})

/** The channel in which one command or event is answered. */
export class Channel extends Conversation {
  readonly id = freshChannel()
  responseUrlUses = 0
  /** The message in which an event mentioned the app. */
  trigger: JsonObject | undefined
}

function answerResponseUrl(channel: Channel, body: JsonObject): ApiAnswer {
  if (++channel.responseUrlUses > maxResponseUrlUses)
    return { status: 404, json: { ok: false, error: 'used_url' } }
  const original = channel.posts[0]?.id ?? ackId
  const deletes = String(body.delete_original) === 'true'
  if (deletes) channel.remove(original)
  const post = postOf(String(body.replace_original) === 'true' ? original : messageTimestamp(), body)
  if (deletes && post.text === '') return accepted
  channel.add(post)
  return post.rejection ? { status: 400, json: refusalOf(post) } : accepted
}

function posted(channel: Channel | undefined, post: Post, body: JsonObject): JsonObject {
  channel?.add(post)
  if (post.rejection) return refusalOf(post)
  const { id: ts } = post
  const message = { type: 'message', user: workspace.botUser, bot_id: workspace.bot, text: post.text, ts }
  return { channel: body.channel, ts, message_ts: ts, message }
}

/** A stream is one message that grows until it is stopped. */
function answerStream(step: string, channel: Channel | undefined, body: JsonObject): JsonObject {
  const ts = step === 'start' ? messageTimestamp() : textOf(body.ts)
  if (channel && step !== 'start' && !channel.unfinished.has(ts))
    return { ok: false, error: 'message_not_in_streaming_state' }
  if (step === 'stop') channel?.unfinished.delete(ts)
  else channel?.unfinished.add(ts)
  const soFar = channel?.posts.findLast(({ id, rejection }) => id === ts && !rejection)
  return posted(channel, streamedPost(ts, body, soFar), body)
}

/** Slack's `response_url` and Web API. Every method is answered, since clients retry a failure for half an hour. */
export class SlackApi {
  /** The channels in which an answer is awaited, by id. */
  readonly channels = new Map<string, Channel>()
  /** Posts to the `response_url` of a command that is over. */
  lateResponses = 0
  /** Messages to the caller alone, which cannot be matched with a call. */
  directMessages = 0
  readonly #origin: string
  readonly #uploads = new Map<string, string>()

  constructor(origin: string) {
    this.#origin = origin
  }

  answer({ path, query, body, files, text }: ApiRequest): ApiAnswer {
    const name = path.slice(path.lastIndexOf('/') + 1)
    if (path.startsWith('/uploads/')) {
      this.#uploads.set(name, files[0] ?? text)
      return { status: 200, contentType: 'text/plain', text: 'OK' }
    }
    if (!path.startsWith('/commands/'))
      return {
        status: 200,
        json: { ok: true, ...this.#call(name, { ...Object.fromEntries(query), ...body }) },
      }
    const channel = this.channels.get(name)
    if (channel) return answerResponseUrl(channel, body)
    this.lateResponses++
    return accepted
  }

  #call(method: string, body: JsonObject): JsonObject | undefined {
    const channel = this.channels.get(textOf(body.channel ?? body.channel_id))
    const step = /^chat\.(start|append|stop)Stream$/.exec(method)?.[1]
    if (step) return answerStream(step, channel, body)
    switch (method) {
      case 'chat.postMessage':
      case 'chat.postEphemeral':
      case 'chat.meMessage':
      case 'chat.update':
        if (body.channel === directChannel || body.channel === workspace.user) this.directMessages++
        return posted(channel, postOf(textOf(body.ts) || messageTimestamp(), body), body)
      case 'chat.delete':
        channel?.remove(textOf(body.ts))
        return { channel: body.channel, ts: body.ts }
      case 'conversations.replies':
        return { messages: channel?.trigger ? [channel.trigger] : [], has_more: false }
      case 'views.open':
      case 'views.update':
        return this.#showView(body)
      case 'files.getUploadURLExternal': {
        const id = `F${serial()}`
        return { file_id: id, upload_url: `${this.#origin}/uploads/${id}` }
      }
      case 'files.completeUploadExternal':
        return this.#share(channel, body)
      default:
        return lookUps.get(method)?.(body)
    }
  }

  /** A trigger's id ends in its channel, and a view's id does too. */
  #showView(body: JsonObject): JsonObject {
    const channelId = textOf(body.trigger_id ?? body.view_id)
      .split('.')
      .at(-1)!
    const view = objectOf(decoded(body.view))
    const post = viewPost(`V.${channelId}`, view)
    this.channels.get(channelId)?.add(post)
    return post.rejection ? refusalOf(post) : { view: { ...view, id: post.id, hash: messageTimestamp() } }
  }

  /** An answer that is too long for a message is often shared as a file. */
  #share(channel: Channel | undefined, body: JsonObject): JsonObject {
    const files = listIn(body.files).map(objectOf)
    for (const id of files.map((file) => textOf(file.id))) {
      channel?.add({ id, body: { text: body.initial_comment }, text: this.#uploads.get(id) ?? '' })
      this.#uploads.delete(id)
    }
    return {
      files: files.map((file) => ({
        ...file,
        permalink: `https://skillgate.slack.invalid/files/${file.id}`,
      })),
    }
  }
}
