import { playCase } from '../../harness/cases/index.ts'
import type { Call, Outcome } from '../../harness/core/call.ts'
import { Baseline, type Deviation } from './baseline.ts'
import type { Context } from './codes.ts'
import { idMaker, knownIds, mayBeSomeoneElse } from './ids.ts'
import { markCandidates } from './marks.ts'
import { User, userMark, writtenIds, type ConversationCase, type MarkPosition, type UserId } from './user.ts'

const mostKnownUsers = 3
/** Enough to meet a limit on places, and each of a few stock phrases. */
const controlUsers = 8
/** To see a choice among stock phrases go another way. */
const mostRepeats = 4

/** The users who can be put through one conversation, and how it goes for each of them alone. */
export class Population {
  readonly conversation: ConversationCase
  /** Whether the library's state is skillgate's to restart and reset. */
  readonly isOurs: boolean
  /** Whether users who come after others get the same answers, so that no reset is needed between plays. */
  isIndependent = false
  /** Why no other users can be played, if none can. */
  obstacle: string | undefined
  positions: MarkPosition[] = []
  readonly #context: Context
  readonly #makeId: () => UserId | undefined
  readonly #baselines = new Map<UserId | undefined, Baseline>()
  /** Set when users cannot be made up. */
  #known: (UserId | undefined)[] | undefined
  #baseline!: Baseline
  #serial: number

  constructor(context: Context, conversation: ConversationCase) {
    this.conversation = conversation
    this.isOurs = context.library.pids().length > 0
    this.#context = context
    this.#makeId = idMaker(context, conversation)
    this.#serial = context.seed
  }

  /** How many users can talk at one time. */
  get size(): number {
    return this.#known?.length ?? Infinity
  }

  /** The conversation as it is written. A case may count on those before it, so they are played first. */
  async playAsWritten(isUsed: boolean): Promise<User> {
    await (isUsed ? this.reset() : this.#playEarlierCases())
    return this.#user(writtenIds(this.conversation)[0]).finish()
  }

  async reset(): Promise<void> {
    if (!this.isOurs) return
    await this.#context.reset()
    await this.#playEarlierCases()
  }

  /** Learns who else can be played, and which of their text can be their own. */
  async learn(written: User): Promise<void> {
    this.#baseline = new Baseline(this.conversation, written)
    const isListed = this.#context.settings.sessions.users.length > 0 && written.id !== undefined
    if (isListed || !(await this.#takesMadeUpUsers(written))) await this.#learnKnownUsers(written)
    // What else differs from play to play must be known before a mark is blamed for it.
    if (this.size === Infinity && !this.isIndependent) await this.control()
    if (this.size > 1) await this.#learnMarks(written)
  }

  /** Users who have not begun, on a state in which each alone would go by their baseline. */
  async users(count: number): Promise<User[]> {
    if (!this.isIndependent) await this.reset()
    return this.newcomers(count)
  }

  /** As `users`, on the state as it is. */
  newcomers(count: number): User[] {
    const ids = this.#known?.slice(0, count) ?? Array.from({ length: count }, this.#makeId)
    return ids.map((id) => this.#user(id))
  }

  baselineOf({ id }: User): Baseline {
    return this.#baselines.get(id) ?? this.#baseline
  }

  deviationOf(user: User, options?: Parameters<Baseline['deviationOf']>[1]): Deviation | undefined {
    return this.baselineOf(user).deviationOf(user, options)
  }

  /** Plays users one after another from a fresh state, and learns what that alone changes. */
  async control(): Promise<void> {
    for (let played = 0; played < controlUsers; played += this.isOurs ? Math.max(this.size, 2) : Infinity) {
      await this.reset()
      for (const [at, user] of this.newcomers(controlUsers).entries()) {
        const baseline = this.baselineOf(await user.finish())
        if (at === 0 && this.isOurs) baseline.learnRepeat(user)
        else baseline.learnSuccessor(user)
      }
    }
  }

  #user(id: UserId | undefined, positions = this.positions): User {
    const mark = userMark(this.#serial++ * 7919)
    // A copy of the arguments is no longer the case's, so it gets the safe defaults of a generated call.
    const send = (call: Call): Promise<Outcome> =>
      this.#context.library.call(
        mayBeSomeoneElse(this.#context, this.conversation, id) ? structuredClone(call) : call,
      )
    return new User(this.conversation, { id, mark, positions }, send)
  }

  async #playEarlierCases(): Promise<void> {
    const { cases, library } = this.#context
    for (const earlier of cases.slice(0, cases.indexOf(this.conversation)).filter(({ session }) => !session))
      await playCase(earlier, (call) => library.call(call))
  }

  async #takesMadeUpUsers(written: User): Promise<boolean> {
    const baseline = this.#baseline
    if (written.id !== undefined && this.#makeId() === undefined) return false
    const second = await this.newcomers(1)[0]!.finish()
    if (!baseline.resembles(second)) {
      if (!this.isOurs) return false
      await this.reset()
      const first = await this.newcomers(1)[0]!.finish()
      for (let repeat = 0; repeat < mostRepeats && !baseline.resembles(first); repeat++)
        baseline.learnRepeat(await this.playAsWritten(true))
      if (!baseline.resembles(first)) return false
      baseline.learnRepeat(first)
    }
    this.isIndependent = baseline.resembles(second)
    baseline.learnSuccessor(second)
    return true
  }

  /** Each has data of their own, and so a baseline of their own. */
  async #learnKnownUsers(written: User): Promise<void> {
    this.#known = [written.id]
    const ids = this.isOurs ? knownIds(this.#context, this.conversation) : []
    if (ids.length >= mostKnownUsers && this.#context.settings.sessions.users.length > 0)
      this.#context.notChecked({ reason: `"sessions.users" after the first ${mostKnownUsers - 1}` })
    for (const id of ids.slice(0, mostKnownUsers - 1)) {
      await this.reset()
      const user = await this.#user(id).finish()
      if (written.turns.some(({ outcome }, at) => user.turns[at]?.outcome.kind !== outcome.kind)) continue
      this.#known.push(id)
      this.#baselines.set(id, new Baseline(this.conversation, user))
    }
    if (this.size === 1)
      this.obstacle = `no other "${this.conversation.session}" was found for which it goes as written; list two that the library knows in "sessions.users"`
  }

  /** A mark is kept if it comes back, and changes nothing else. "Yes" with a mark is no longer yes. */
  async #learnMarks(written: User): Promise<void> {
    const keeps = async (added: MarkPosition[]): Promise<boolean> => {
      const positions = [...this.positions, ...added]
      if (!this.isIndependent) await this.reset()
      const user = await this.#user(this.#known ? written.id : this.#makeId(), positions).finish()
      const isEchoed = user.turns.some(({ outcome }) => outcome.text.toLowerCase().includes(user.mark))
      if (!isEchoed || !this.#baseline.resembles(user)) return false
      this.#baseline.learnSuccessor(user)
      this.positions = positions
      return true
    }
    const candidates = markCandidates(this.#context, this.conversation, written.turns)
    if (candidates.length > 1 && (await keeps(candidates.map(([likeliest]) => likeliest!)))) return
    for (const positions of candidates) for (const position of positions) if (await keeps([position])) break
  }
}
