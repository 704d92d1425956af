import type { Sequence } from '../../../harness/core/sequence.ts'
import { creates } from '../../../harness/inference/effects.ts'
import {
  nameOf,
  resources,
  restart,
  schemaDigest,
  sequencesOf,
  type RecordedSequence,
  type Snapshot,
} from '../format.ts'
import type { Player } from '../player.ts'
import { asRecorded, Chain, worked } from './chain.ts'
import { baseInWorld, contentSkills, readResources } from './content.ts'
import { planParsers, type ParserRequests } from './parsers.ts'
import { viewsOf } from './read-backs.ts'
import { isServedBy, readEmptyState, readsThatShow, readWorld, type Reader } from './reads.ts'
import { planBlockedStore, planRestart } from './restart.ts'
import { readersAmong } from './roles.ts'
import { Selection } from './selection.ts'
import {
  basesOf,
  lastOf,
  search,
  settleBase,
  simplified,
  without,
  type Found,
  type Subject,
} from './subject.ts'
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

  const searched = await search(player, effort)
  player.context.forgive()
  const probe = await Chain.start(player)
  const all: Found[] = []
  for (const found of searched) all.push(await simplified(player, probe, found))
  const candidates: Pick<Subject, 'skill' | 'found' | 'bases'>[] = []
  for (const skill of player.subjects.toSorted((a, b) => Number(creates(b)) - Number(creates(a)))) {
    const makers = candidates.flatMap((other) => (creates(other.skill) ? other.bases.slice(0, 1) : []))
    const found = all.filter(({ sequence }) => lastOf(sequence).skill === skill.name)
    candidates.push({ skill, found, bases: await basesOf(player, probe, skill, found, makers) })
  }
  const reading = await readersAmong(player, probe, candidates)
  const lean = (sequence: Sequence): Sequence =>
    without(sequence, (step) => !step.files && reading.has(player.context.library.skill(step.skill)!))
  const subjects = candidates.map(({ skill, ...given }): Subject => {
    const [isRead, bases] = [reading.has(skill), given.bases.map(lean)]
    const found = given.found.map((one) => ({ ...one, sequence: lean(one.sequence) }))
    const total = isRead ? 60 : 36
    // A skill with few fields can afford more values for each.
    const perPlace = Math.max(total / 18, total / 4 / (player.context.inputs(skill).fields.length || 1))
    const allowance = { total: total / Math.sqrt(bases.length || 1), perPlace }
    const selection = new Selection(covered, allowance, oldOf(skill.name), schemaDigest(skill))
    return { skill, found, bases, onlyReads: isRead, selection, centres: isRead ? 24 : 6 }
  })
  const writers = subjects.filter((subject) => !subject.onlyReads)
  const readers = subjects.flatMap((subject): Reader[] =>
    subject.onlyReads ? [{ ...subject, sequences: [], views: [] }] : [],
  )

  const chain = await Chain.start(player)
  const ofResources = await readResources(player, chain)
  await buildWorld(player, chain, readers, writers, 'all')
  const world = [...chain.steps]
  const keepsFiles = world.some(({ skill }) => player.writesFiles(skill))
  if (world.length > 0) ofResources.push(...(await readResources(player, chain)))
  for (const skill of await contentSkills(player)) {
    player.content.set(skill.name, skill)
    const bases = [[...world, await baseInWorld(player, chain, skill)]]
    const selection = new Selection(
      covered,
      { total: 12, perPlace: 2 },
      oldOf(skill.name),
      schemaDigest(undefined),
    )
    readers.push({
      skill,
      found: [],
      bases,
      onlyReads: true,
      selection,
      centres: 4,
      sequences: [],
      views: [],
    })
  }
  const strangers: Reader[] = []
  for (const reader of readers) {
    progress(`choosing calls to ${reader.skill.name}`)
    if (await isServedBy(chain, reader)) await readWorld(player, chain, reader)
    else strangers.push(reader)
  }
  // The world is kept small, so some reads need one of their own.
  for (const reader of strangers) {
    const own = await Chain.start(player)
    await settleBase(reader, async (base) => {
      await own.setUp(base.slice(0, -1))
      return worked(await own.attempt(own.linked(base), 'read'))
    })
    await buildWorld(player, own, [reader], writers, 'needed')
    await readWorld(player, own, reader)
    reader.views = []
  }
  const listings = readers.flatMap(({ views }) => views.slice(0, 1).filter(({ references }) => !references))
  const empty = world.length > 0 && (await Chain.start(player))
  if (empty) for (const reader of readers) await readEmptyState(empty, reader)
  const reads = await readsThatShow(player, world, [
    ...readers.flatMap((reader) => (empty ? reader.views.slice(0, 2) : [])),
    ...(ofResources[1]?.reads ?? []).map(({ skill, args }) => ({ skill, args })),
  ])
  // A read to which the world makes no difference, such as a count of what is done, may show a later write.
  const views = viewsOf([...new Set([...reads, ...listings])], world)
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
  if (keepsFiles && !oldOf(restart)) {
    const bases = subjects.flatMap((subject) => subject.bases.slice(0, 1))
    const sequences = [await planRestart(player, world, reads), await planBlockedStore(player, world, bases)]
    planned.push(snapshotOf(player, restart, sequences.flat()))
  }
  for (const { name } of player.subjects) {
    const step = { skill: nameOf('declaration', name) }
    const sequences = sequencesOf([...old, ...planned].filter(({ skill }) => skill === name))
    if (sequences.length > 0 && !sequences.some(({ reads }) => reads?.[0]?.skill === step.skill))
      planned.push(
        snapshotOf(player, name, [
          { steps: [], reads: [asRecorded(await probe.attempt({ ...step, args: undefined }, 'read'))] },
        ]),
      )
  }
  // The calls that were chosen are known to be answered, whatever others have hung.
  player.context.forgive()
  return planned
}

/** One snapshot for each skill, with the sequences of all in their order. The last schema counts. */
export function joined(snapshots: readonly Snapshot[]): Snapshot[] {
  const bySkill = new Map<string, Snapshot>()
  for (const { skill, schema, sequences } of snapshots)
    bySkill.set(skill, { skill, schema, sequences: [...(bySkill.get(skill)?.sequences ?? []), ...sequences] })
  return [...bySkill.values()]
}
