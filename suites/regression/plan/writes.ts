import type { Sequence } from '../../../harness/core/sequence.ts'
import { wordsFor } from '../../../harness/inference/effects.ts'
import { verbs } from '../../../harness/lexicon/verbs.ts'
import { pickSteps, stepsNeededBy } from '../../../harness/sequence/index.ts'
import type { RecordedSequence } from '../format.ts'
import type { Player } from '../player.ts'
import { brokeDown, Chain, worked, type Tried } from './chain.ts'
import { namesIn, renamed } from './copies.ts'
import { ReadBacks, type View } from './read-backs.ts'
import type { Selection } from './selection.ts'
import { endingIn, explore, lastOf, type Found, type Subject } from './subject.ts'

/** A call to a writing skill, with the calls that it needs. */
interface Trial {
  sequence: Sequence
  /** Whether those may be calls that were made before. */
  reuse: boolean
  /** Whether it used up what they made, so that the next trial must make them again. */
  usesUp?(tried: Tried): boolean
}

export interface Writer extends Subject {
  selection: Selection
  trials: Trial[]
}

const mostLoneSequences = 2
/** Calls from the search that ran no new code, but were answered in a new way. */
const mostShapes = 6

async function attempt(chain: Chain, { sequence, reuse, usesUp }: Trial): Promise<Tried> {
  const tried = await chain.attempt(await chain.prepare(sequence, reuse), 'write')
  if (usesUp?.(tried)) chain.forget(sequence)
  return tried
}

/** How to make a call like `base` again and again: as it is, or on a new record whenever the last is used up. */
async function renewalOf(
  player: Player,
  chain: Chain,
  { skill }: Writer,
  base: Sequence,
): Promise<(args: unknown) => Trial> {
  const names = namesIn(player, base)
  let copies = 1
  let changesFiles = false
  const usesUp = (tried: Tried): boolean => {
    const hasFiles = tried.behaviour.files !== undefined
    changesFiles ||= hasFiles
    const hadEffect = worked(tried) && (hasFiles || !changesFiles)
    if (hadEffect) copies++
    return hadEffect
  }
  const again = (args: unknown): Trial => ({ sequence: endingIn(base, args), reuse: true })
  const anew = (args: unknown): Trial => ({ ...again(args), usesUp })
  const apart = (args: unknown): Trial => ({
    ...anew(args),
    sequence: renamed(endingIn(base, args), names, copies),
  })
  const destroys =
    base.length > 1 && wordsFor(skill).some((word) => verbs.destroys.has(word) || verbs.deletes.has(word))
  const ways = destroys ? [apart, anew] : [again, apart, anew]
  const sizes: number[] = []
  for (const way of ways) {
    chain.forget(base)
    await attempt(chain, way(lastOf(base).args))
    const tried = await attempt(chain, way(lastOf(base).args))
    sizes.push(worked(tried) ? 1 + tried.outcome.text.length : 0)
  }
  // A repeat that is passed over in silence is answered with less.
  return ways[sizes.findIndex((size) => size >= 0.7 * Math.max(...sizes))]!
}

/** Tries many calls on a state that is thrown away, and notes those that are worth recording. */
export async function chooseTrials(player: Player, chain: Chain, writer: Writer): Promise<void> {
  const { selection } = writer
  for (const base of writer.bases) {
    const renew = await renewalOf(player, chain, writer, base)
    const trials = new Map<Tried, Trial>()
    const kept = await explore(player, writer, lastOf(base), {
      chain,
      selection,
      async attempt(args) {
        const trial = renew(args)
        // Under the arguments that were asked for, so that a copy counts as the same call.
        const tried = { ...(await attempt(chain, trial)), step: { ...lastOf(base), args } }
        trials.set(tried, trial)
        return tried
      },
    })
    writer.trials.push(...kept.map((tried) => trials.get(tried)!))
  }
}

/**
 * The writer's sequences. The simplest call comes first, alone, so that most changes show in a step or two. Then
 * come other records, which a write must leave as they are, and the rest.
 */
export async function chainWrites(
  player: Player,
  writer: Writer,
  { world, views, covered, isNew }: { world: Sequence; views: View[]; covered: Set<string>; isNew: boolean },
): Promise<RecordedSequence[]> {
  const isWanted = ({ covers }: Found): boolean => covers.some((id) => !covered.has(id))
  const asTrial = ({ sequence }: Pick<Found, 'sequence'>, reuse: boolean): Trial => ({ sequence, reuse })
  const sequences: RecordedSequence[] = []

  async function record(
    work: (check: (trial: Trial) => Promise<void>, chain: Chain, readBacks: ReadBacks) => Promise<void>,
  ): Promise<void> {
    const chain = await Chain.start(player)
    const readBacks = new ReadBacks(chain, views)
    let isBroken = false
    await readBacks.begin()
    await work(
      async (trial) => {
        if (isBroken) return
        const tried = await attempt(chain, trial)
        isBroken = brokeDown(tried)
        if (isBroken || tried.isLocal || tried.behaviour.outcome === 'withheld') return
        chain.add(tried, 'checked')
        for (const { id } of tried.points) covered.add(id)
        if (worked(tried)) await readBacks.afterWrite()
      },
      chain,
      readBacks,
    )
    if (!isBroken) await readBacks.atEnd()
    if (chain.steps.some(({ skill, result }) => result && skill === writer.skill.name))
      sequences.push({ steps: chain.steps })
  }

  if (isNew || writer.trials.length > 0)
    await record(async (check, chain, readBacks) => {
      const [base] = writer.bases
      if (isNew && base) await check({ sequence: base, reuse: true })
      const related = new Set(writer.found.flatMap(({ sequence }) => sequence.map(({ skill }) => skill)))
      await chain.setUp(relatedPart(world, related))
      await readBacks.begin()
      if (isNew && base)
        await check({ sequence: base, reuse: true, usesUp: () => writer.trials[0]?.usesUp !== undefined })
      for (const trial of writer.trials) await check(trial)
      let shapes = isNew ? mostShapes : 0
      for (const found of writer.found) {
        const isSmall = JSON.stringify(found.sequence).length < 1500
        if (isWanted(found) || (found.sequence !== base && isSmall && shapes-- > 0))
          await check(asTrial(found, true))
        if (isWanted(found) && found.sequence.length > 1) await check(asTrial(found, false))
      }
    })
  for (let round = 0; round < mostLoneSequences && writer.found.some(isWanted); round++) {
    const before = covered.size
    const waiting = writer.found.filter(isWanted)
    const count = sequences.length
    await record(async (check) => {
      for (const found of round === 0 ? waiting : waiting.toReversed())
        if (isWanted(found)) await check(asTrial(found, false))
    })
    if (covered.size === before) sequences.length = count
  }
  return sequences
}

/** The steps of these skills, and those that they refer to. */
function relatedPart(world: Sequence, skills: ReadonlySet<string>): Sequence {
  const wanted = world.flatMap(({ skill }, at) => (skills.has(skill) ? stepsNeededBy(world, at) : []))
  return pickSteps(
    world,
    [...new Set(wanted)].sort((a, b) => a - b),
  )
}
