import type { Constant } from '../../../harness/core/coverage.ts'
import { forEachLeaf, isObject, valueAt, type JsonObject } from '../../../harness/core/json.ts'
import type { Sequence, SequenceStep } from '../../../harness/core/sequence.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { isEmptyResult } from '../../../harness/oracle/classifier.ts'
import { pickSteps, stepsNeededBy, withArguments } from '../../../harness/sequence/index.ts'
import type { Player } from '../player.ts'
import { boundsOf } from './bounds.ts'
import { worked, type Chain, type Tried } from './chain.ts'
import { namesIn, renamed } from './copies.ts'
import { needingEscapes, neighboursOf, telling, type Surroundings } from './neighbours.ts'
import { wayOf, type Selection } from './selection.ts'

/** A sequence from the search, whose last step showed something new. */
export interface Found {
  sequence: Sequence
  /** The ids of code points. */
  covers: string[]
  succeeded: boolean
}

/** A skill whose calls are being chosen. */
export interface Subject {
  skill: Skill
  found: Found[]
  /** Sequences that end in a call that works, one for each of the things that the skill can be asked to do. */
  bases: Sequence[]
}

const mostBases = 8
const mostCandidates = 16
const mostNeighbours = 120

export const lastOf = (sequence: Sequence): SequenceStep => sequence.at(-1)!

export const endingIn = (sequence: Sequence, args: unknown): Sequence =>
  sequence.with(-1, withArguments(lastOf(sequence), args))

/** Without the earlier calls to its own skill, unless it refers to them. */
function withoutRepeats(sequence: Sequence): Sequence {
  const needed = stepsNeededBy(sequence, sequence.length - 1)
  const kept = [...sequence.keys()].filter(
    (at) => needed.includes(at) || sequence[at]!.skill !== lastOf(sequence).skill,
  )
  return kept.length < sequence.length ? pickSteps(sequence, kept) : sequence
}

/** Empty or awkward text makes a call hard to read, and often makes it do nothing. */
function oddnessOf(sequence: Sequence): number {
  let oddness = 0
  for (const { args } of sequence)
    forEachLeaf(args, (leaf) => {
      if (leaf === null || (typeof leaf === 'string' && (leaf.trim() === '' || leaf.length > 200))) oddness++
      if (typeof leaf === 'number' && Math.abs(leaf) > 1e6) oddness++
    })
  return oddness
}

/** How much of its real work a call did: a delete that finds nothing succeeds too. */
function depthOf(sequence: Sequence, tried: Tried): number {
  if (!worked(tried) || tried.isLocal) return -Infinity
  const { files, requests } = tried.behaviour
  const { references, args } = lastOf(sequence)
  const earlier = new Set(sentIn(sequence.slice(0, -1)).map(([, value]) => value))
  const links =
    (references?.length ?? 0) ||
    sentIn([{ skill: '', args }]).filter(([, value]) => earlier.has(value)).length
  return (
    (files || requests ? 20 : 0) +
    3 * Math.min(links, 2) +
    Math.min(tried.points.length / 3, 15) +
    Math.log2(1 + Math.min(tried.outcome.text.length, 500)) -
    (isEmptyResult(tried.outcome) ? 5 : 0) -
    4 * oddnessOf(sequence) -
    sequence.length
  )
}

/** Tries what the search found on `chain`, whose state is thrown away, to choose the bases. */
export async function subjectOf(
  player: Player,
  chain: Chain,
  skill: Skill,
  found: Found[],
): Promise<Subject> {
  const { context, portable } = player
  const inputs = context.inputs(skill)
  const choice = inputs.fields.find(
    ({ schema, required, path }) => 'enum' in schema && required && path.length === 1,
  )
  const guesses = inputs
    .plausible(1)
    .map((args): Sequence => [{ skill: skill.name, args: portable.contract(args) }])
  const candidates = found
    .flatMap(({ succeeded, sequence }) =>
      succeeded ? [...new Set([withoutRepeats(sequence), sequence])] : [],
    )
    .filter(
      (sequence) =>
        inputs.isValid(portable.expand(lastOf(sequence).args)) && JSON.stringify(sequence).length < 5000,
    )
  const bases: Sequence[] = []
  for (const own of groupBy(
    [...guesses, ...candidates],
    (one) => choice && valueAt(lastOf(one).args, choice.path),
  ).values()) {
    let best: { sequence: Sequence; depth: number } | undefined
    for (const sequence of own.slice(0, mostCandidates)) {
      // A copy first, as another candidate may have taken or used up its records.
      const copy = renamed(sequence, namesIn(player, sequence), chain.calls)
      let tried = await chain.attempt(await chain.prepare(copy, false), 'write')
      if (!worked(tried)) tried = await chain.attempt(await chain.prepare(sequence, false), 'write')
      const depth = Math.max(depthOf(sequence, tried), candidates.includes(sequence) ? -100 : -Infinity)
      if (depth > (best?.depth ?? -Infinity)) best = { sequence, depth }
    }
    if (best) bases.push(best.sequence)
  }
  return { skill, found, bases: bases.length > 0 ? bases.slice(0, mostBases) : guesses }
}

export function sentIn(steps: Sequence): Surroundings['sent'] {
  const sent: Surroundings['sent'] = []
  for (const { args } of steps)
    forEachLeaf(args, (leaf, path) => {
      if (typeof leaf === 'number' || (typeof leaf === 'string' && leaf.length < 200))
        sent.push([String(path.findLast((key) => typeof key === 'string')), leaf])
    })
  return sent
}

/** A limit is often named at the top of its file, far from the line that uses it. */
function constantsOf({ context }: Player, { points }: Tried): Constant[] {
  const ran = new Set(points)
  const files = context.coverage.files().filter(({ lines }) => lines.some((line) => ran.has(line)))
  const inFiles = files.flatMap(({ lines }) => lines.flatMap(({ constants = [] }) => constants))
  return [
    ...points.flatMap(({ decision }) => decision?.clues.constants ?? []),
    ...points.flatMap(({ constants = [] }) => constants),
    ...inFiles.filter((constant) => typeof constant === 'number' && constant > 2),
  ]
}

/** Tries the calls near `base` by way of `attempt`, and returns those that are worth keeping. */
export async function explore(
  player: Player,
  { skill }: Subject,
  base: SequenceStep,
  {
    chain,
    selection,
    attempt,
  }: { chain: Chain; selection: Selection; attempt(args: unknown): Promise<Tried> },
): Promise<Tried[]> {
  const { portable, context } = player
  const inputs = context.inputs(skill)
  const kept: Tried[] = []
  const offer = async (real: unknown, place: string, isEdge?: boolean): Promise<Tried> => {
    const args = portable.contract(real)
    const tried = await attempt(args)
    if (selection.keeps(tried, place, isEdge)) kept.push(tried)
    return tried
  }

  selection.makeRoom()
  const given = portable.expand(base.args)
  let first = await offer(given, '', true)
  if (!isObject(given)) return kept
  let centre: JsonObject = given
  const fixed = (base.references ?? []).map(({ at }) => at)
  const plain = telling(inputs, given, fixed, false)
  const distinct = await offer(plain, '', true)
  if (worked(distinct) && distinct.points.length >= first.points.length) [centre, first] = [plain, distinct]
  await offer(telling(inputs, given, fixed, true), '', true)
  for (const args of inputs.plausible(2)) await offer(args, '')

  const constants = constantsOf(player, first)
  const bounds = await boundsOf(inputs, centre, constants, async (args) =>
    wayOf(await attempt(portable.contract(args))),
  )
  const neighbours = neighboursOf(inputs, centre, {
    sent: portable.expand(sentIn(chain.steps.slice(0, 30))),
    constants,
  })
  const all = [
    ...(first.behaviour.requests ? needingEscapes(inputs, centre) : []),
    ...bounds,
    ...neighbours.slice(0, mostNeighbours),
  ]
  for (const { args, place, isEdge } of [
    ...all.filter((one) => one.isEdge),
    ...all.filter((one) => !one.isEdge),
  ])
    if (!selection.isFull && (JSON.stringify(args) ?? '').length < 3000) await offer(args, place, isEdge)
  selection.makeRoom()
  return kept
}
