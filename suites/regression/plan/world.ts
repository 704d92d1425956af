import { isObject, valueAt, withValueAt } from '../../../harness/core/json.ts'
import type { Sequence } from '../../../harness/core/sequence.ts'
import { looksDestructive } from '../../../harness/inference/effects.ts'
import { withArguments } from '../../../harness/sequence/index.ts'
import type { Player } from '../player.ts'
import type { Chain } from './chain.ts'
import { namesIn, renamed } from './copies.ts'
import { telling } from './neighbours.ts'
import { lastOf, type Subject } from './subject.ts'

export const mostSetupSteps = 16

const endingIn = (sequence: Sequence, args: unknown): Sequence =>
  sequence.with(-1, withArguments(lastOf(sequence), args))

const destroys = ({ context }: Player, sequence: Sequence): boolean =>
  sequence.some(({ skill }) => {
    const declared = context.library.skill(skill)
    // Many a library calls every write destructive, and one that needs no earlier call has nothing to destroy.
    return declared !== undefined && sequence[0]!.skill !== skill && looksDestructive(declared)
  })

/** The same write with other values in all that does not point to an earlier record. */
function siblingsOf(player: Player, { skill }: Subject, base: Sequence): Sequence[] {
  const { portable, context } = player
  const inputs = context.inputs(skill)
  const { args, references = [] } = lastOf(base)
  const given = portable.expand(args)
  if (!isObject(given)) return []
  const fixed = references.map(({ at }) => at)
  const linked = (other: unknown): unknown =>
    fixed.reduce((all, at) => withValueAt(all, at, valueAt(given, at)), other)
  const full = endingIn(base, portable.contract(telling(inputs, given, fixed, true)))
  const others = inputs
    .plausible(3)
    .slice(1)
    .map((other) => endingIn(base, portable.contract(linked(other))))
  return [renamed(full, namesIn(player, base), 0), ...(base.length > 1 ? [] : others)]
}

/** Fills a fresh state with a few records of each kind, which differ in every field, for filters to tell apart. */
export async function buildWorld(
  player: Player,
  chain: Chain,
  readers: Subject[],
  writers: Subject[],
): Promise<void> {
  const needed = readers.flatMap(({ bases }) => bases.slice(0, 1).map((base) => base.slice(0, -1)))
  const isNeeded = ({ skill }: Subject): boolean => needed.flat().some((step) => step.skill === skill.name)
  const makers = writers
    .flatMap((subject) => subject.bases.slice(0, 1).map((base) => ({ subject, base })))
    .filter(
      ({ subject, base }) =>
        !destroys(player, base) && (isNeeded(subject) || !looksDestructive(subject.skill)),
    )
    .sort(
      (a, b) => Number(isNeeded(b.subject)) - Number(isNeeded(a.subject)) || a.base.length - b.base.length,
    )
  const sequences = [
    ...needed.filter((sequence) => !destroys(player, sequence)),
    ...makers
      .filter(({ subject }) => isNeeded(subject))
      .flatMap(({ subject, base }) => siblingsOf(player, subject, base)),
    ...makers.map(({ base }) => base),
    ...makers
      .filter(({ subject }) => !isNeeded(subject))
      .flatMap(({ subject, base }) => siblingsOf(player, subject, base)),
  ]
  for (const sequence of sequences) {
    const size = chain.steps.length + sequence.filter((step) => !chain.has(step)).length
    if (size <= mostSetupSteps && JSON.stringify(sequence).length < 4000) await chain.setUp(sequence)
  }
}
