import { isDeepStrictEqual } from 'node:util'
import { mayWrite } from '../../../harness/core/skill.ts'
import { roleOf } from '../../../harness/inference/effects.ts'
import { resources, restart, schemaDigest, type RecordedSequence, type Snapshot } from '../format.ts'
import type { Player } from '../player.ts'
import { Chain } from './chain.ts'
import { planParsers, type ParserRequests } from './parsers.ts'
import { viewsOf } from './read-backs.ts'
import { readEmptyState, readResources, readsThatShow, readWorld, type Reader } from './reads.ts'
import { planRestart } from './restart.ts'
import { Selection } from './selection.ts'
import { basesOf, lastOf, search, type Found, type Subject } from './subject.ts'
import { buildWorld } from './world.ts'
import { planRest, planWrites } from './writes.ts'

export interface PlanOptions {
  /** As the search takes it. */
  effort: number
  parserRequests: ParserRequests
  /** What is recorded already. Its skills get further calls only for new code and new fields. */
  old?: readonly Snapshot[]
  /** The code points that it covers. */
  covered?: Iterable<string>
}

/**
 * Whether a skill's calls can share a state. A wrong yes costs only precision, as recording masks what depends on
 * their order; a wrong no costs a restart in each replay.
 */
async function onlyReads(
  chain: Chain,
  { skill, bases, found }: Pick<Subject, 'skill' | 'bases' | 'found'>,
  all: readonly Found[],
): Promise<boolean> {
  if (!mayWrite(skill)) return true
  const role = roleOf(skill)
  const setsUp = all.some(({ sequence }) => sequence.slice(0, -1).some((step) => step.skill === skill.name))
  const standsAlone = !setsUp && found.every(({ sequence }) => sequence.length === 1)
  for (const base of bases) {
    const step = await chain.prepare(base, true)
    const { behaviour } = await chain.attempt(step, 'write')
    if (behaviour.outcome === 'unanswered' && !behaviour.files) continue
    if (behaviour.files || role === 'writes' || (role === 'unknown' && !standsAlone)) return false
    // A random number that is not held differs too, but only a skill of unknown purpose is doubted for that.
    if (role === 'unknown' && !isDeepStrictEqual(behaviour, (await chain.attempt(step, 'write')).behaviour))
      return false
  }
  return true
}

const snapshotOf = ({ context }: Player, skill: string, sequences: RecordedSequence[]): Snapshot => ({
  skill,
  schema: schemaDigest(context.library.skill(skill)),
  sequences,
})

/** The user's cases, each under the skill of its last step. */
export function planCases(player: Player, known: ReadonlySet<string | undefined>): Snapshot[] {
  return [...player.cases].flatMap(([key, written]) => {
    if (known.has(key) || !written.steps.every(({ skill }) => player.context.library.skill(skill))) return []
    const steps = written.steps.map(({ skill, args }) => ({
      skill,
      args: player.portable.contract(args),
      result: { outcome: 'varies' as const },
    }))
    return snapshotOf(player, lastOf(steps).skill, [{ case: key, steps }])
  })
}

/** Searches the library, and chooses the sequences to record. Their results are those of a single run. */
export async function planSequences(player: Player, options: PlanOptions): Promise<Snapshot[]> {
  const { progress } = player.context
  const { old = [], effort, parserRequests } = options
  const covered = new Set(options.covered)
  player.watchesComparisons = true
  const parsers = await planParsers(player, parserRequests, old, covered)
  if (player.subjects.length === 0) return parsers
  const oldOf = (name: string): Snapshot | undefined =>
    old.find(({ skill, sequences }) => skill === name && sequences.some((sequence) => !sequence.case))

  const all = await search(player, effort)
  const probe = await Chain.start(player)
  const subjects: Subject[] = []
  for (const skill of player.subjects) {
    const found = all.filter(({ sequence }) => lastOf(sequence).skill === skill.name)
    const bases = await basesOf(player, probe, skill, found)
    const isRead = await onlyReads(probe, { skill, found, bases }, all)
    const total = isRead ? 60 : 36
    // A skill with few fields can afford more values for each.
    const perPlace = Math.max(total / 18, total / 4 / (player.context.inputs(skill).fields.length || 1))
    const allowance = { total: total / Math.sqrt(bases.length || 1), perPlace }
    const selection = new Selection(covered, allowance, oldOf(skill.name), schemaDigest(skill))
    subjects.push({ skill, found, bases, onlyReads: isRead, selection, centres: isRead ? 14 : 6 })
  }
  const writers = subjects.filter((subject) => !subject.onlyReads)
  const readers = subjects.flatMap((subject): Reader[] =>
    subject.onlyReads ? [{ ...subject, sequences: [], views: [] }] : [],
  )

  const chain = await Chain.start(player)
  const ofResources = await readResources(player, chain)
  await buildWorld(player, chain, readers, writers)
  const world = [...chain.steps]
  const keepsFiles = world.some(({ skill }) => player.writesFiles(skill))
  if (world.length > 0) ofResources.push(...(await readResources(player, chain)))
  for (const reader of readers) {
    progress(`choosing calls to ${reader.skill.name}`)
    await readWorld(player, chain, reader)
  }
  const empty = world.length > 0 && (await Chain.start(player))
  if (empty) for (const reader of readers) await readEmptyState(empty, reader)
  const reads = await readsThatShow(player, world, [
    ...readers.flatMap((reader) => (empty ? reader.views.slice(0, 2) : [])),
    ...(ofResources[1]?.reads ?? []).map(({ skill, args }) => ({ skill, args })),
  ])
  const views = viewsOf(reads, world)
  const planned = [
    ...parsers,
    ...readers.map(({ skill, sequences }) => snapshotOf(player, skill.name, sequences)),
  ]
  for (const writer of writers) {
    progress(`choosing calls to ${writer.skill.name}`)
    planned.push(snapshotOf(player, writer.skill.name, await planWrites(player, writer, world, views)))
  }
  for (const subject of [...readers, ...writers])
    planned.push(snapshotOf(player, subject.skill.name, await planRest(player, subject, views)))
  if (ofResources.length > 0 && !oldOf(resources)) planned.push(snapshotOf(player, resources, ofResources))
  if (keepsFiles && !oldOf(restart))
    planned.push(snapshotOf(player, restart, await planRestart(player, world, reads)))
  return planned
}

/** One snapshot for each skill, with the sequences of all in their order. The last schema counts. */
export function joined(snapshots: readonly Snapshot[]): Snapshot[] {
  const bySkill = new Map<string, Snapshot>()
  for (const { skill, schema, sequences } of snapshots)
    bySkill.set(skill, { skill, schema, sequences: [...(bySkill.get(skill)?.sequences ?? []), ...sequences] })
  return [...bySkill.values()]
}
