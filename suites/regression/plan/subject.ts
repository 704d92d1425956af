import type { Outcome } from '../../../harness/core/call.ts'
import type { CodePoint } from '../../../harness/core/coverage.ts'
import { forEachLeaf, isObject, valueAt } from '../../../harness/core/json.ts'
import type { Sequence, SequenceStep } from '../../../harness/core/sequence.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { templateOf } from '../../../harness/evidence/text.ts'
import { creates, roleOf } from '../../../harness/inference/effects.ts'
import { namesOperation } from '../../../harness/lexicon/search.ts'
import { isEmptyResult, succeeded } from '../../../harness/oracle/classifier.ts'
import { searchLibrary } from '../../../harness/search/index.ts'
import { pickSteps, stepsNeededBy, withReferences } from '../../../harness/sequence/index.ts'
import type { Player } from '../player.ts'
import { worked, type Chain, type Tried } from './chain.ts'
import { namesIn, renamed } from './copies.ts'
import { afterNamesake } from './links.ts'
import { sentIn } from './neighbours.ts'
import type { Selection } from './selection.ts'

/** A sequence from the search, whose last step showed something new. */
export interface Found {
  sequence: Sequence
  /** The ids of code points. */
  covers: string[]
  outcome: Outcome
}

/** A skill whose calls are being chosen. */
export interface Subject {
  skill: Skill
  found: Found[]
  /** Sequences that end in a call that works, one for each of the things that the skill can be asked to do. */
  bases: Sequence[]
  onlyReads: boolean
  selection: Selection
  /** Around how many further calls it may still be explored. */
  centres: number
}

const mostBases = 14
const mostCandidates = 20
const mostSpares = 6
/** As a position in a sequence. */
const anHourOn = 3600

export const lastOf = (sequence: Sequence): SequenceStep => sequence.at(-1)!

/** Without the earlier steps that `isSpare`, unless a step refers to them. */
export function without(sequence: Sequence, isSpare: (step: SequenceStep) => boolean): Sequence {
  const wanted = [...sequence.keys()].filter((at) => at === sequence.length - 1 || !isSpare(sequence[at]!))
  const needed = new Set(wanted.flatMap((at) => stepsNeededBy(sequence, at)))
  return pickSteps(
    sequence,
    [...needed].sort((a, b) => a - b),
  )
}

export async function search(player: Player, effort: number): Promise<Found[]> {
  const { context, portable } = player
  const { library } = context
  context.progress('searching')
  await player.reset()
  const skills = player.subjects
  const others = new Set(library.callable.flatMap((skill) => (skills.includes(skill) ? [] : skill.name)))
  const still = { ...context, skills, reset: () => player.reset() }
  const { sequences } = await searchLibrary(still, { effort, without: others, ceilings: player.ceilings })
  const isRead = ({ skill, files }: SequenceStep): boolean =>
    !files && library.skills.some((one) => one.name === skill && roleOf(one) === 'reads')
  // Calls that are sent at once may end in any order.
  return sequences
    .filter(({ sequence }) => sequence.every(({ parallel, args }) => !parallel && isObject(args)))
    .map(({ sequence, covers, outcome }) => ({
      sequence: portable.contract(without(sequence, isRead)),
      covers: covers.filter((id) => !/^(?:shape|success|link|choice|step):/.test(id)),
      outcome,
    }))
}

/** Without the earlier calls, if the last does just the same on `chain`, where they were not made. */
export async function simplified({ context }: Player, chain: Chain, found: Found): Promise<Found> {
  const { sequence, covers, outcome } = found
  const last = withReferences(lastOf(sequence), [])
  const hasFiles = sequence.slice(0, -1).some(({ files }) => files)
  if (sequence.length === 1 || hasFiles || roleOf(context.library.skill(last.skill)!) === 'writes')
    return found
  const alone = await chain.attempt(last, 'read')
  const ran = new Set(alone.points.map(({ id }) => id))
  if (alone.paths.length > 0 || !covers.every((id) => ran.has(id))) return found
  const { text } = alone.outcome
  // An answer that follows the clock has other figures at any other moment.
  const isSame =
    text === outcome.text ||
    (templateOf(text) === templateOf(outcome.text) &&
      text !== (await chain.attempt(last, 'read', anHourOn)).outcome.text)
  return isSame ? { ...found, sequence: [last] } : found
}

/** Empty or awkward text makes a call hard to read, and often makes it do nothing. */
function oddnessOf(sequence: Sequence): number {
  let oddness = 0
  for (const { args } of sequence)
    forEachLeaf(args, (leaf, path) => {
      // The second item of a list would do the work of the first, whatever is changed in that.
      if (path.includes(1) && valueAt(args, path.with(path.indexOf(1), 0)) === leaf) oddness += 0.5
      if (leaf === null || (typeof leaf === 'string' && (leaf.trim() === '' || leaf.length > 200))) oddness++
      if (typeof leaf === 'number' && Math.abs(leaf) > 1e6) oddness++
    })
  return oddness
}

/** How much of its real work a call did: a delete that finds nothing succeeds too. */
export function substanceOf(tried: Tried): number {
  if (!worked(tried) || tried.isUnfit) return -Infinity
  return (
    (tried.paths.length > 0 || tried.behaviour.requests ? 20 : 0) +
    // A store may be saved whether or not it has changed.
    (tried.behaviour.files ? 10 : 0) +
    Math.min(tried.points.length / 3, 15) +
    Math.log2(1 + Math.min(tried.outcome.text.length, 500)) -
    (isEmptyResult(tried.outcome) ? 5 : 0)
  )
}

/**
 * A base should be short, plain and about the records that it made. `copy` is its last call as it was made about other
 * records: a reference that gives the same again is to an acknowledgement, such as "Done.".
 */
function fitnessOf(sequence: Sequence, copy?: SequenceStep): number {
  const { skill, args, references = [] } = lastOf(sequence)
  const earlier = new Set(sentIn(sequence.filter((step) => step.skill !== skill)).map(([, value]) => value))
  const referred = references.filter(({ at }) => valueAt(copy?.args, at) !== valueAt(args, at)).length
  const links = referred || sentIn(sequence.slice(-1)).filter(([, value]) => earlier.has(value)).length
  return (referred > 0 ? 6 : 0) + 3 * Math.min(links, 2) - 4 * oddnessOf(sequence) - sequence.length
}

/** The first base may have owed its success to what other calls had left. If so, it gives way to one that `works`. */
export async function settleBase(
  { bases, found }: Subject,
  works: (base: Sequence) => Promise<boolean>,
): Promise<void> {
  if (!bases[0] || (await works(bases[0]))) return
  const others = found.flatMap(({ sequence, outcome }) => (succeeded(outcome) ? [sequence] : []))
  for (const other of others.sort((a, b) => fitnessOf(b) - fitnessOf(a)).slice(0, mostSpares))
    if (await works(other)) return void (bases[0] = other)
}

/** Tries what the search found on `chain`, whose state is thrown away, to choose the bases. `makers` create records. */
export async function basesOf(
  player: Player,
  chain: Chain,
  skill: Skill,
  found: Found[],
  makers: readonly Sequence[],
): Promise<Sequence[]> {
  const { context, portable } = player
  const inputs = context.inputs(skill)
  const choice = inputs.fields.find(
    ({ schema, required, path }) => 'enum' in schema && required && path.length === 1,
  )
  const operationOf = (sequence: Sequence): unknown =>
    sentIn(sequence.slice(-1)).find(([name]) => namesOperation.test(name))?.[1] ??
    (choice && valueAt(lastOf(sequence).args, choice.path))
  const guesses = inputs
    .plausible(1)
    .map((args): Sequence => [{ skill: skill.name, args: portable.contract(args) }])
  const candidates = found
    .filter(
      ({ outcome, sequence }) => succeeded(outcome) && inputs.isValid(portable.expand(lastOf(sequence).args)),
    )
    .sort((a, b) => b.covers.length - a.covers.length)
    .flatMap(({ sequence }) => {
      const bare = without(sequence, ({ files }) => !files)
      return bare.length < sequence.length ? [bare, sequence] : [sequence]
    })
    .filter((sequence) => JSON.stringify(sequence).length < 5000)
  const aimed = (creates(skill) ? [] : makers).flatMap((maker) => {
    const sequence = guesses[0] && afterNamesake(player, maker, lastOf(guesses[0]))
    return sequence ? [sequence] : []
  })
  const bases: Sequence[] = []
  const codes = new Set<string | undefined>()
  for (const own of groupBy([...guesses, ...aimed.slice(0, 3), ...candidates], operationOf).values()) {
    let best: { sequence: Sequence; depth: number; points: CodePoint[] } | undefined
    for (const sequence of own.slice(0, mostCandidates)) {
      // A copy first, as another candidate may have taken or used up its records.
      const copy = renamed(sequence, namesIn(player, sequence), chain.calls)
      let tried = await chain.attempt(await chain.prepare(copy, false), 'write')
      const fitness = fitnessOf(sequence, worked(tried) ? tried.step : undefined)
      // Under its own names, a call that lacks its setup would find the records of another candidate.
      const isWhole = guesses.includes(sequence) || found.some((one) => one.sequence === sequence)
      if (!chain.hadEffect(tried) && isWhole)
        tried = await chain.attempt(await chain.prepare(sequence, false), 'write')
      const depth = Math.max(
        substanceOf(tried) + fitness,
        isWhole && candidates.includes(sequence) ? -100 : -Infinity,
      )
      if (depth > (best?.depth ?? -Infinity)) best = { sequence, depth, points: tried.points }
    }
    // Choices that run the same code are keys of a table, and the neighbours of one base hold them all.
    const code = best?.points.flatMap(({ id }) => (id.startsWith('edge:') ? [] : id)).join()
    if (best && !(code && codes.has(code))) bases.push(best.sequence)
    codes.add(code)
  }
  return bases.length > 0 ? bases.slice(0, mostBases) : guesses
}
