import type { Outcome } from '../core/call.ts'
import { parseJson, type JsonObject } from '../core/json.ts'
import { workingOnIt } from '../lexicon/chat.ts'
import { outcomeOfResult } from '../oracle/refusals.ts'
import { within } from '../system/wait.ts'

/** A message that an app sent, or an edit of one. */
export interface Post {
  /** An edit has the id of the message that it replaces. */
  id: string
  body: JsonObject
  /** What a reader sees. */
  text: string
  /** Why the platform turns it down, so that nobody sees it. Completes "The message …". */
  rejection?: string
  /** It is turned down for its size, and not for its form. */
  isTooLong?: boolean
}

export interface ConversationRules {
  messageLimit: number
  /** The config's own mark of a "working on it" message. */
  placeholder?: string
}

/** How long the next part of a split answer may take. */
const partGapMs = 1000

/** Whether this is a "working on it" message. `placeholder` is the config's own mark of one. */
export function readsAsPlaceholder(text: string, placeholder: string | undefined): boolean {
  return placeholder === undefined ? text.length < 120 && workingOnIt.test(text) : text.includes(placeholder)
}

export const unfenced = (text: string): string =>
  /^```(?:\w*\n)?([^]*?)\n?```$/.exec(text.trim())?.[1] ?? text

/** What a chat app says in answer to one request, however it gets there. */
export class Conversation {
  readonly posts: Post[] = []
  /** The ids of messages that are still being streamed. */
  readonly unfinished = new Set<string>()
  readonly #rules: ConversationRules
  #shown = new Map<string, string>()
  #wake = (): void => {}

  constructor(rules: ConversationRules) {
    this.#rules = rules
  }

  add(post: Post): void {
    this.posts.push(post)
    if (!post.rejection) this.#shown.set(post.id, post.text)
    this.#wake()
  }

  /** The response to the request itself. What the app sent after it may have overtaken it on the way here. */
  addFirst(post: Post): void {
    this.posts.unshift(post)
    if (!post.rejection) this.#shown = new Map([[post.id, post.text], ...this.#shown])
    this.#wake()
  }

  remove(id: string): void {
    this.#shown.delete(id)
  }

  isPlaceholder(text: string): boolean {
    return readsAsPlaceholder(text, this.#rules.placeholder)
  }

  /** Whether the app has sent anything but "working on it". A message may have no text, as with an image. */
  get wasAnswered(): boolean {
    return this.posts.some(({ text, body }) =>
      text === ''
        ? [body.blocks, body.embeds, body.attachments, body.components].some(Boolean)
        : !this.isPlaceholder(text),
    )
  }

  /** The whole answer, with code fences removed and parts joined, or `undefined` if none comes in time. */
  async answer(timeoutMs: number): Promise<Outcome | undefined> {
    const deadline = performance.now() + timeoutMs
    while (!this.#isWhole(this.#parts())) {
      const left = deadline - performance.now()
      const hasBegun =
        (this.#parts().length > 0 && this.unfinished.size === 0) || this.#rejection() !== undefined
      if (!(await this.#next(hasBegun ? Math.min(left, partGapMs) : left))) break
    }
    const parts = this.#parts()
    if (parts.length > 0) return outcomeOfResult(parts.join(''))
    const rejection = this.#rejection()
    if (!rejection) return undefined
    return {
      kind: 'threw',
      text: `The message ${rejection}, so nobody sees it.`,
      errorName: 'rejected message',
    }
  }

  #parts(): string[] {
    return [...this.#shown.values()].filter((text) => text !== '' && !this.isPlaceholder(text)).map(unfenced)
  }

  #rejection(): string | undefined {
    return this.posts.find(({ rejection }) => rejection)?.rejection
  }

  #isWhole(parts: string[]): boolean {
    if (parts.length === 0 || this.unfinished.size > 0) return false
    const text = parts.join('')
    if (/^\s*[[{]/.test(text)) return parseJson(text) !== undefined
    return parts.at(-1)!.length < this.#rules.messageLimit / 2
  }

  #next(ms: number): Promise<true | undefined> {
    return within(Math.max(ms, 0), new Promise<true>((resolve) => (this.#wake = () => resolve(true))))
  }
}
