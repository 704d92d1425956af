import { isDeepStrictEqual } from 'node:util'
import { isObject, placeOf, valueAt } from '../../../harness/core/json.ts'
import type { Reference, Sequence, SequenceStep } from '../../../harness/core/sequence.ts'
import { mayWrite } from '../../../harness/core/skill.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { roleOf } from '../../../harness/inference/effects.ts'
import { searchLibrary } from '../../../harness/search/index.ts'
import { pickSteps, withReferences } from '../../../harness/sequence/index.ts'
import { schemaDigest, type RecordedSequence, type Snapshot } from '../format.ts'
import type { Player } from '../player.ts'
import { Chain } from './chain.ts'
import { planParsers, type ParserRequests } from './parsers.ts'
import { viewsOf } from './read-backs.ts'
import { readEmptyState, readFurtherStates, readWorld, type Reader } from './reads.ts'
import { Selection } from './selection.ts'
import { lastOf, subjectOf, type Found, type Subject } from './subject.ts'
import { buildWorld } from './world.ts'
import { chainWrites, chooseTrials, type Writer } from './writes.ts'

export interface PlanOptions {
  /** As the search takes it. */
  effort: number
  parserRequests: ParserRequests
  /** What is recorded already. Its skills get further calls only for new code and new fields. */
  old?: readonly Snapshot[]
  /** The code points that it covers. */
  covered?: Iterable<string>
}

const mostCallsOnOneState = 150

/** The search notes where it saw a value. If no reference follows from that, the call that showed it can go. */
function withoutIdleReads({ library }: SuiteContext, sequence: Sequence): Sequence {
  const referred = new Set(sequence.flatMap(({ references = [] }) => references.map(({ step }) => step)))
  const isIdle = ({ skill, files }: SequenceStep, at: number): boolean =>
    at < sequence.length - 1 &&
    !files &&
    !referred.has(at) &&
    library.skills.some((one) => one.name === skill && roleOf(one) === 'reads')
  return pickSteps(
    sequence,
    sequence.flatMap((step, at) => (isIdle(step, at) ? [] : at)),
  )
}

/** A digit that an answer happened to show, as in a date, is just a text where it is sent as one. */
function withoutChanceLinks({ library, inputs }: SuiteContext, step: SequenceStep): SequenceStep {
  const skill = library.skill(step.skill)
  const isChance = ({ at, span }: Reference): boolean =>
    span !== undefined &&
    String(valueAt(step.args, at)).length <= 2 &&
    skill !== undefined &&
    inputs(skill).fields.some(({ path, role }) => role === 'text' && placeOf(path) === placeOf(at))
  return withReferences(
    step,
    (step.references ?? []).filter((reference) => !isChance(reference)),
  )
}

async function search(player: Player, effort: number): Promise<Found[]> {
  const { context, portable } = player
  context.progress('searching')
  await player.reset()
  const still: SuiteContext = { ...context, skills: context.library.callable, reset: () => player.reset() }
  const { sequences } = await searchLibrary(still, { effort })
  // Calls that are sent at once may end in any order.
  return sequences
    .filter(({ sequence }) => sequence.every(({ parallel, args }) => !parallel && isObject(args)))
    .map(({ sequence, covers, succeeded }) => ({
      sequence: portable.contract(
        withoutIdleReads(
          context,
          sequence.map((step) => withoutChanceLinks(context, step)),
        ),
      ),
      covers: covers.filter((id) => !id.startsWith('shape:')),
      succeeded,
    }))
}

/**
 * Whether a skill's calls can share a state. A wrong yes costs only precision, as recording masks what depends on
 * their order; a wrong no costs a restart in each replay.
 */
async function onlyReads(
  chain: Chain,
  { skill, bases, found }: Subject,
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

/** The user's cases, each under the skill of its last step. */
export function planCases(player: Player, known: ReadonlySet<string | undefined>): Snapshot[] {
  const { context, portable } = player
  const sequences = [...player.cases].flatMap(([key, { steps }]): RecordedSequence[] =>
    known.has(key) || !steps.every(({ skill }) => context.library.skill(skill))
      ? []
      : [
          {
            case: key,
            steps: steps.map(({ skill, args }) => ({
              skill,
              args: portable.contract(args),
              result: { outcome: 'varies' },
            })),
          },
        ],
  )
  return sequences.map((sequence) => {
    const { skill } = lastOf(sequence.steps)
    return { skill, schema: schemaDigest(context.library.skill(skill)), sequences: [sequence] }
  })
}

/** Searches the library, and chooses the sequences to record. Their results are those of a single run. */
export async function planSequences(player: Player, options: PlanOptions): Promise<Snapshot[]> {
  const { context } = player
  const { old = [], effort, parserRequests } = options
  const covered = new Set(options.covered)
  const parsers = await planParsers(player, parserRequests, old, covered)
  if (context.library.callable.length === 0) return parsers

  const found = await search(player, effort)
  const probe = await Chain.start(player)
  const subjects: Subject[] = []
  for (const skill of context.library.callable)
    subjects.push(
      await subjectOf(
        player,
        probe,
        skill,
        found.filter(({ sequence }) => lastOf(sequence).skill === skill.name),
      ),
    )
  const oldOf = ({ skill }: Subject): Snapshot | undefined =>
    old.find(
      (snapshot) => snapshot.skill === skill.name && snapshot.sequences.some((sequence) => !sequence.case),
    )
  // What a writer is seen to cover on a state that is thrown away counts only once its own sequence covers it.
  const [byReads, byTrials] = [covered, new Set(covered)]
  const selectionFor = (
    subject: Subject,
    points: Set<string>,
    total: number,
    perPlace: number,
  ): Selection => {
    const snapshot = oldOf(subject)
    // A skill with few fields can afford more values for each.
    const fields = Math.max(1, context.inputs(subject.skill).fields.length)
    const allowance = {
      total: total / Math.sqrt(Math.max(1, subject.bases.length)),
      perPlace: Math.max(perPlace, total / 4 / fields),
    }
    return new Selection(
      points,
      allowance,
      snapshot && { snapshot, hasNewSchema: snapshot.schema !== schemaDigest(subject.skill) },
    )
  }
  const readers: Reader[] = []
  const writers: Writer[] = []
  for (const subject of subjects) {
    if (await onlyReads(probe, subject, found))
      readers.push({
        ...subject,
        selection: selectionFor(subject, byReads, 60, 4),
        sequences: [],
        pending: subject.found,
        views: [],
      })
    else writers.push({ ...subject, selection: selectionFor(subject, byTrials, 28, 2), trials: [] })
  }

  const world = await Chain.start(player)
  await buildWorld(player, world, readers, writers)
  const worldSteps = [...world.steps]
  for (const reader of readers) {
    context.progress(`choosing calls to ${reader.skill.name}`)
    await readWorld(player, world, reader, covered)
  }
  let trials = world
  world.calls = 0
  for (const writer of writers) {
    context.progress(`choosing calls to ${writer.skill.name}`)
    // A library slows down as its store grows, and so does telling what changed in it.
    if (trials.calls > mostCallsOnOneState) await (trials = await Chain.start(player)).setUp(worldSteps)
    await chooseTrials(player, trials, writer)
  }
  if (worldSteps.length > 0) {
    const empty = await Chain.start(player)
    for (const reader of readers) await readEmptyState(empty, reader, covered)
  }
  await readFurtherStates(player, readers, covered)

  const planned = new Map<Subject, RecordedSequence[]>(
    readers.map((reader) => [reader, reader.sequences.concat(reader.inOrder ?? [])]),
  )
  const views = viewsOf(
    readers.flatMap((reader) => reader.views.slice(0, 2)),
    worldSteps,
  )
  for (const writer of writers)
    planned.set(
      writer,
      await chainWrites(player, writer, { world: worldSteps, views, covered, isNew: !oldOf(writer) }),
    )
  return [
    ...parsers,
    ...[...planned].map(([{ skill }, sequences]) => ({
      skill: skill.name,
      schema: schemaDigest(skill),
      sequences,
    })),
  ]
}

/** One snapshot for each skill, with the sequences of all in their order. The last schema counts. */
export function joined(snapshots: readonly Snapshot[]): Snapshot[] {
  const bySkill = new Map<string, Snapshot>()
  for (const { skill, schema, sequences } of snapshots)
    bySkill.set(skill, { skill, schema, sequences: [...(bySkill.get(skill)?.sequences ?? []), ...sequences] })
  return [...bySkill.values()]
}
