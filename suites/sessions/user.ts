import { holdsReference, playSteps } from '../../harness/cases/index.ts'
import type { Call, Exchange, Outcome } from '../../harness/core/call.ts'
import { isObject, valueAt, withValueAt, type Path } from '../../harness/core/json.ts'
import type { PlayedStep } from '../../harness/core/knowledge.ts'
import type { Case } from '../../harness/core/settings/cases.ts'
import { escapeRegExp } from '../../harness/evidence/text.ts'

export type UserId = string | number

export interface ConversationCase extends Case {
  session: string
}

/** Where in a turn's text a user's mark goes. */
export interface MarkPosition {
  turn: number
  path: Path
  offset: number
}

export interface Turn extends Exchange {
  /** The outcome with the user's own id and mark taken out, so that it can be held against another's. */
  neutral: Outcome
  answeredAt: number
}

/** What is put into a user's text to make it their own. It has no digit, so that no flow reads it as a number. */
const userMarks = /zqu[a-z]{5}/gi

export function userMark(serial: number): string {
  const letters = (serial % 26 ** 5).toString(26).padStart(5, '0')
  return `zqu${letters.replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 26)))}`
}

export const sessionPath = (session: string): Path => session.split('.')

/** The ids that the case gives its user. One that the library hands out is a reference, and is left as it is. */
export function writtenIds({ steps, session }: ConversationCase): UserId[] {
  const ids = steps.map(({ args }) => valueAt(args, sessionPath(session)))
  return [...new Set(ids)].filter(
    (id): id is UserId => typeof id === 'number' || (typeof id === 'string' && !holdsReference(id)),
  )
}

/** A copy in which every leaf and property name has passed through `change`. */
export function mapDeep(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapDeep(item, change))
  if (!isObject(value)) return change(value)
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapDeep(item, change)]))
}

const asWord = (id: UserId): RegExp =>
  new RegExp(`(?<![A-Za-z\\d])${escapeRegExp(String(id))}(?![A-Za-z\\d])`, 'gi')

/** One user's way through a conversation, a turn at a time. */
export class User {
  readonly turns: Turn[] = []
  readonly id: UserId | undefined
  readonly mark: string
  readonly #writtenId: UserId | undefined
  readonly #steps: AsyncGenerator<PlayedStep, void>
  readonly #send: (call: Call) => Promise<Outcome>

  constructor(
    conversation: ConversationCase,
    { id, mark, positions }: { id: UserId | undefined; mark: string; positions: readonly MarkPosition[] },
    send: (call: Call) => Promise<Outcome>,
  ) {
    this.id = id
    this.mark = mark
    this.#writtenId = writtenIds(conversation)[0]
    this.#send = send
    const idPath = sessionPath(conversation.session)
    const recast = (written: unknown, turn: number): unknown => {
      const isNamed = id !== undefined && valueAt(written, idPath) === this.#writtenId
      let args = isNamed ? withValueAt(written, idPath, id) : written
      for (const { path, offset } of positions.filter((position) => position.turn === turn)) {
        const text = valueAt(args, path) as string
        args = withValueAt(args, path, text.slice(0, offset) + mark + text.slice(offset))
      }
      return args
    }
    // Expectations are written for the case's own user, so they are held against the neutral outcome.
    const steps = conversation.steps.map(({ skill, args, as }) => ({ skill, args, as }))
    this.#steps = playSteps({ steps }, send, recast)
  }

  /** Plays the next turn, if there is one and the last has left a way to it. */
  async speak(): Promise<boolean> {
    const { value } = await this.#steps.next()
    if (value) this.turns.push(this.#turnOf(value))
    return value !== undefined
  }

  async finish(): Promise<this> {
    while (await this.speak());
    return this
  }

  /** Sends the last turn again. The conversation goes on from the first answer. */
  async repeat(): Promise<Turn | undefined> {
    const call = this.turns.at(-1)?.call
    return call && this.#turnOf({ call, outcome: await this.#send(call) })
  }

  /** Whether the text holds what this user said, or an id of theirs that cannot be there by chance. */
  showsIn(text: string): boolean {
    const isMadeUp = this.id !== this.#writtenId && String(this.id).length >= 8
    return text.toLowerCase().includes(this.mark) || (isMadeUp && asWord(this.id!).test(text))
  }

  #turnOf({ call, outcome }: Exchange): Turn {
    const [id, written] = [this.id, this.#writtenId]
    const neutralise = (leaf: unknown): unknown => {
      if (leaf === id) return written
      if (typeof leaf !== 'string') return leaf
      const text = leaf.replace(userMarks, (mark) => (mark.toLowerCase() === this.mark ? '' : '‹other›'))
      return id === undefined || id === written ? text : text.replace(asWord(id), () => String(written))
    }
    const value = 'value' in outcome ? { value: mapDeep(outcome.value, neutralise) } : {}
    return {
      call,
      outcome,
      answeredAt: performance.now(),
      neutral: { ...outcome, ...value, text: String(neutralise(outcome.text)) },
    }
  }
}
