import { isObject, mapStrings } from '../../../harness/core/json.ts'
import type { Sequence } from '../../../harness/core/sequence.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { looksDestructive, roleOf } from '../../../harness/inference/effects.ts'
import { withArguments } from '../../../harness/sequence/index.ts'
import type { Player } from '../player.ts'
import type { Chain } from './chain.ts'
import { aboutOthers, namesIn, renamed } from './copies.ts'
import { linkingOthers, withProse } from './links.ts'
import { telling, withOptional } from './neighbours.ts'
import { lastOf, type Subject } from './subject.ts'

const mostSetupSteps = 16
const mostLinks = 3
const mostAdditions = 4

/** A skill that overwrites is hinted to be destructive too, so a name that is understood counts for more. */
function removes(skill: Skill): boolean {
  const unhinted = { ...skill, annotations: {} }
  return looksDestructive(roleOf(unhinted) === 'writes' ? unhinted : skill)
}

const destroys = ({ context }: Player, sequence: Sequence): boolean =>
  sequence.some(({ skill }) => {
    const declared = context.library.skill(skill)
    // One that needs no earlier call has nothing to destroy.
    return declared !== undefined && sequence[0]!.skill !== skill && removes(declared)
  })

/** With two items in each list that has one, such as the lines of an order. */
function withSecondItems(value: unknown, names: ReadonlySet<string>): unknown {
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withSecondItems(part, names)]))
  if (!Array.isArray(value) || value.length !== 1) return value
  const first = withSecondItems(value[0], names)
  return [first, mapStrings(first, (text) => (names.has(text) ? `${text}2` : text))]
}

/** The same write with other values in all that does not point to an earlier record. */
function siblingsOf(player: Player, { skill }: Subject, base: Sequence): Sequence[] {
  const { portable, context } = player
  const inputs = context.inputs(skill)
  const { args, references = [] } = lastOf(base)
  const given = portable.expand(args)
  if (!isObject(given)) return []
  const fixed = references.map(({ at }) => at)
  const names = namesIn(player, base)
  return [0, 1, 2].slice(0, base.length > 1 ? 1 : 3).map((variant) => {
    const one = telling(inputs, withOptional(inputs, given), fixed, variant)
    const two = variant === 1 && references.length === 0 && withSecondItems(one, names)
    const other = two && inputs.isValid(two) ? two : one
    return renamed(base.with(-1, withArguments(lastOf(base), portable.contract(other))), names, variant)
  })
}

/** Fills a fresh state with a few records of each kind, which differ in every field, for filters to tell apart. */
export async function buildWorld(
  player: Player,
  chain: Chain,
  readers: Subject[],
  writers: Subject[],
  records: 'all' | 'needed',
): Promise<void> {
  const needed = readers.flatMap(({ bases }) => bases.slice(0, 1).map((base) => base.slice(0, -1)))
  const isNeeded = ({ skill }: Subject): boolean => needed.flat().some((step) => step.skill === skill.name)
  const makers = writers
    .flatMap((subject) => subject.bases.slice(0, 1).map((base) => ({ subject, base })))
    .filter(
      ({ subject, base }) =>
        !destroys(player, base) && (isNeeded(subject) || (records === 'all' && !removes(subject.skill))),
    )
    .sort(
      (a, b) => Number(isNeeded(b.subject)) - Number(isNeeded(a.subject)) || a.base.length - b.base.length,
    )
  const sequences = [
    ...needed.filter((sequence) => records === 'needed' || !destroys(player, sequence)),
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
  for (const { base } of makers.filter(({ base: { length } }) => length === 1).slice(0, mostLinks)) {
    const [copy] = renamed(base, namesIn(player, base), 25)
    const link = linkingOthers(player, chain.steps, copy!)
    if (link) await chain.setUp([link])
    const wordy = withProse(player, renamed(base, namesIn(player, base), 24))
    if (wordy) await chain.setUp(wordy)
  }
  // One record gets what each writer adds, so that a read of it has the most to show.
  for (const { base } of makers.filter(({ base: { length } }) => length === 2).slice(0, mostAdditions)) {
    const aimed = aboutOthers(base, chain.steps).slice(0, 2).at(-1)
    if (aimed) await chain.setUp(withProse(player, aimed) ?? aimed)
  }
}
