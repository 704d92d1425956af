import { valueAt } from '../../../harness/core/json.ts'
import type { Sequence, SequenceStep } from '../../../harness/core/sequence.ts'
import { looksDestructive } from '../../../harness/inference/effects.ts'
import { choicesOf } from '../../../harness/search/fields.ts'
import { withArgument } from '../../../harness/sequence/index.ts'
import type { RecordedSequence } from '../format.ts'
import type { Player } from '../player.ts'
import { Chain, isRecordable, worked, type Tried } from './chain.ts'
import { aboutOthers, merged, namesIn, renamed } from './copies.ts'
import { explore, type Site } from './explore.ts'
import { oneTextApart, withProse } from './links.ts'
import { ReadBacks, type View } from './read-backs.ts'
import { lastOf, settleBase, type Found, type Subject } from './subject.ts'

/** Calls from the search that ran no new code, but were answered in a new way. */
const mostShapes = 4
const mostStates = 8

/** Chooses one sequence for a skill that writes. What is tried and not kept is left out of it afterwards. */
class Script {
  readonly #player: Player
  readonly #subject: Subject
  readonly #chain: Chain
  readonly #readBacks: ReadBacks
  /** Calls about the world's records, on which others depend. They come last, as they may use them up. */
  readonly #aimed: Sequence[] = []
  /** The first few are the world's. */
  #copies = 3

  constructor(player: Player, subject: Subject, chain: Chain, views: View[]) {
    this.#player = player
    this.#subject = subject
    this.#chain = chain
    this.#readBacks = new ReadBacks(chain, views)
  }

  /** The simplest call comes first, alone, so that most changes show in a step or two. */
  async begin(world: Sequence): Promise<void> {
    await this.#readBacks.begin()
    await settleBase(this.#subject, (base) => this.offer(base, true))
    const [base] = this.#subject.bases
    if (base && this.#destroys(base)) this.#chain.forget(base)
    await this.#chain.setUp(world)
    await this.#readBacks.begin()
  }

  async end(): Promise<RecordedSequence[]> {
    this.#subject.selection.makeRoom('close')
    for (const sequence of this.#aimed) await this.offer(sequence, true)
    await this.#readBacks.atEnd()
    const steps = this.#chain.kept()
    return steps.some(({ skill, result }) => result && skill === this.#subject.skill.name) ? [{ steps }] : []
  }

  /** Says whether the call had an effect. With `reuse`, the calls that it needs may be ones that were made before. */
  async offer(sequence: Sequence, reuse: boolean, isEdge = true): Promise<boolean> {
    const tried = await this.#chain.attempt(await this.#chain.prepare(sequence, reuse), 'write')
    if (this.#subject.selection.keeps(tried, '', isEdge)) await this.#keep(tried)
    return this.#chain.hadEffect(tried)
  }

  async exploreAround(base: Sequence, range: 'wide' | 'close', world: Sequence = []): Promise<void> {
    const site: Site = {
      before: [...base.slice(0, -1), ...this.#chain.steps],
      attempt: await this.#renewalOf(base),
      keep: (tried) => this.#keep(tried),
    }
    const centre = await explore(this.#player, this.#subject, site, lastOf(base), range)
    if (range === 'close') return
    this.#subject.selection.makeRoom('close')
    const both = merged(this.#copyOf(base.with(-1, centre), 1), this.#copyOf(base.with(-1, centre), 1))
    if (both) await this.offer(both, false)
    const wordy = withProse(this.#player, this.#copyOf(base.with(-1, centre), 1))
    if (wordy) await this.offer(wordy, false)
    const copy = this.#copyOf(base.with(-1, centre), 1)
    const others = oneTextApart(this.#player, lastOf(copy))
    this.#subject.selection.makeRoom('close')
    for (const step of others.length > 0 ? [...others, lastOf(copy)] : [])
      await this.offer(copy.with(-1, step), true)
    if (base.length > 1 && this.#subject.bases[0] === base && !this.#subject.selection.isUpdate)
      await this.#walkChoices(base.with(-1, centre))
    this.#aimed.push(...aboutOthers(base.with(-1, centre), world))
  }

  /** Takes one record through each value of a choice, such as a status, in an order that the library allows. */
  async #walkChoices(base: Sequence): Promise<void> {
    const { skill, args } = lastOf(base)
    const fields = this.#player.inputsOf(skill).fields.filter((field) => {
      const { length } = choicesOf(field)
      return (
        length > 2 &&
        length <= mostStates &&
        (field.path.length === 1 || valueAt(args, field.path) !== undefined)
      )
    })
    for (const field of fields.slice(0, 2)) {
      const left = new Set(choicesOf(field))
      // A state that cannot be left ends the walk, so another record goes on from there.
      for (let before = Infinity; left.size > 0 && left.size < before;) {
        before = left.size
        const copy = this.#copyOf(base, 1)
        const step = await this.#chain.prepare(copy, false)
        for (let size = Infinity; left.size < size;) {
          size = left.size
          for (const choice of left) {
            const tried = await this.#chain.attempt(withArgument(step, field.path, choice), 'write')
            if (!worked(tried) || !isRecordable(tried)) continue
            left.delete(choice)
            this.#subject.selection.note(tried, '')
            await this.#keep(tried, true)
          }
        }
      }
    }
  }

  async #keep(tried: Tried, isNewState = false): Promise<void> {
    this.#chain.add(tried, 'checked')
    if (this.#chain.hadEffect(tried)) await this.#readBacks.afterWrite(isNewState)
  }

  #copyOf(sequence: Sequence, advance = 0, names = namesIn(this.#player, sequence)): Sequence {
    const copy = renamed(sequence, names, this.#copies)
    this.#copies += advance
    return copy
  }

  /** A delete that finds nothing may run the same code and give the same answer, so only its name tells. */
  #destroys(base: Sequence): boolean {
    return base.length > 1 && looksDestructive({ ...this.#subject.skill, annotations: {} })
  }

  /** How to make a call like `base` again and again: as it is, or on a new record whenever the last is used up. */
  async #renewalOf(base: Sequence): Promise<Site['attempt']> {
    const chain = this.#chain
    const names = namesIn(this.#player, base)
    const attempt = async (sequence: Sequence, usesUp: boolean): Promise<Tried> => {
      const tried = await chain.attempt(await chain.prepare(sequence, true), 'write')
      if (usesUp && chain.hadEffect(tried)) {
        this.#copies++
        chain.forget(sequence)
      }
      return tried
    }
    const again = (step: SequenceStep): Promise<Tried> => attempt(base.with(-1, step), false)
    const anew = (step: SequenceStep): Promise<Tried> => attempt(base.with(-1, step), true)
    const apart = (step: SequenceStep): Promise<Tried> =>
      attempt(this.#copyOf(base.with(-1, step), 0, names), true)
    const ways = this.#destroys(base) ? [apart, anew] : [again, apart, anew]
    const depths: number[] = []
    for (const way of ways) {
      if (way === anew) chain.forget(base)
      await way(lastOf(base))
      const tried = await way(lastOf(base))
      depths.push(chain.hadEffect(tried) ? 1 + (tried.points.length || tried.outcome.text.length) : 0)
    }
    // A repeat that is turned down in silence runs less code, or is answered with less.
    return ways[depths.findIndex((depth) => depth >= 0.9 * Math.max(...depths))]!
  }
}

/** A sequence among the records of `world`, which a write must leave as they are. */
export async function planWrites(
  player: Player,
  subject: Subject,
  world: Sequence,
  views: View[],
): Promise<RecordedSequence[]> {
  const { selection, bases } = subject
  const found = subject.found.toSorted((a, b) => b.covers.length - a.covers.length)
  const script = new Script(player, subject, await Chain.start(player), views)
  await script.begin(world)
  for (const base of bases) await script.exploreAround(base, 'wide', world)
  let shapes = mostShapes
  for (const { sequence, covers } of found) {
    const isNew = selection.lacks(covers)
    if (!isNew && (JSON.stringify(sequence).length > 1500 || shapes-- <= 0)) continue
    selection.makeRoom('close')
    let hadEffect = await script.offer(sequence, true, false)
    if (selection.lacks(covers) && sequence.length > 1) hadEffect = await script.offer(sequence, false, false)
    if (isNew && hadEffect && subject.centres > 0) await script.exploreAround(sequence, 'close')
  }
  return script.end()
}

/** A sequence for the code that the search reached, and that no call among the world's records has. */
export async function planRest(player: Player, subject: Subject, views: View[]): Promise<RecordedSequence[]> {
  const isWanted = ({ covers }: Found): boolean => subject.selection.lacks(covers)
  if (!subject.found.some(isWanted)) return []
  const script = new Script(player, subject, await Chain.start(player), subject.onlyReads ? [] : views)
  subject.selection.makeRoom('close')
  for (const found of subject.found) if (isWanted(found)) await script.offer(found.sequence, true, false)
  return script.end()
}
