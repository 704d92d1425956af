import type { Call, Outcome } from '../core/call.ts'
import type { Launcher } from '../core/launcher.ts'
import type { Library } from '../core/library.ts'
import type { Convention } from '../core/platform.ts'
import type { Settings } from '../core/settings/index.ts'
import type { ChatSettings } from '../core/settings/platform.ts'
import type { Skill } from '../core/skill.ts'

/** What every platform is started with. */
export interface Host {
  launcher: Launcher
  settings: Settings
  library: Pick<Library, 'skill' | 'permits'>
  observe(call: Call, outcome: Outcome, durationMs: number): Outcome
}

/** How calls are written for one platform. It needs no running app. */
export interface Encoding<Message = unknown> extends Convention<Message> {
  cannotCarry: NonNullable<Convention<Message>['cannotCarry']>
  /** What the adapter's bridge is given for a message. */
  payload(message: Message): unknown
  /** The same from a direct message, where the platform gives that another shape. */
  directMessage?(message: Message): unknown
  /** The message in which a user says this to the app's model. */
  prompt?(text: string, chat: ChatSettings): Message
}

/** The way to one running app. */
export interface Driver<Message = unknown> {
  readonly pids: number[]
  /** The app is not on this machine. */
  readonly remote: boolean
  /** Where the app listens, by which containment knows whether it is ours. `null`: only the user's code knows. */
  readonly url?: string | null
  /** The most characters that one answer holds. An app may split or cut a longer one. */
  readonly messageLimit?: number
  /** The config's own mark of a "working on it" message. */
  readonly placeholder?: string
  /** Text without the escapes that an app may add for this platform. */
  unescape?(text: string): string
  /** The HTTP status of its last answer, if that spoke of the caller's token or rate and not of the call. */
  readonly turnedAwayWith?: number
  /** Why the way to this app would change or misdirect the message, if it would. */
  cannotCarry?(message: Message, skill: Skill): string | undefined
  /** Never rejects. */
  deliver(message: Message, skill: string, timeoutMs: number): Promise<Outcome>
  stop(): Promise<void>
}

/** A built-in encoding, with the user's own conventions in its place where there are any. */
export function withConvention<Message>(
  builtIn: Encoding<Message>,
  { encode, cannotCarry, decode }: Partial<Convention<Message>> = {},
): Encoding<Message> {
  return {
    ...builtIn,
    encode: encode ?? builtIn.encode,
    cannotCarry: (skill, args) =>
      cannotCarry?.(skill, args) ?? (encode ? undefined : builtIn.cannotCarry(skill, args)),
    decode,
  }
}
