import { isDeepStrictEqual } from 'node:util'
import type { SkillInputs } from '../../../harness/core/inputs.ts'
import { isObject, placeOf, type JsonObject } from '../../../harness/core/json.ts'
import type { Sequence, SequenceStep } from '../../../harness/core/sequence.ts'
import { distinct } from '../../../harness/evidence/groups.ts'
import { takesNumber } from '../../../harness/search/fields.ts'
import { withArguments } from '../../../harness/sequence/index.ts'
import type { Player } from '../player.ts'
import { boundsOf } from './bounds.ts'
import { worked, type Tried } from './chain.ts'
import { withGeneralValues } from './figures.ts'
import {
  heldValues,
  inputsAround,
  inTurns,
  omissionsOf,
  type Surroundings,
  needingEscapes,
  neighboursOf,
  sentIn,
  telling,
  withOptional,
} from './neighbours.ts'
import { inOtherFolder, withTree } from './sample-files.ts'
import { wayOf } from './selection.ts'
import { substanceOf, type Subject } from './subject.ts'

/** Where a skill's calls are tried. */
export interface Site {
  /** The calls whose values the library holds, those of the call's own records first. */
  before: Sequence
  attempt(step: SequenceStep): Promise<Tried>
  /** Takes the call that was attempted last. */
  keep(tried: Tried): unknown
}

const mostNeighbours = { wide: 70, close: 12 }

/** A limit is often named at the top of its file, far from the line that uses it, and so is a table. */
function codeAround({ context }: Player, { points }: Tried): Omit<Surroundings, 'sent'> {
  const ran = new Set(points)
  const files = context.coverage.files().filter(({ lines }) => lines.some((line) => ran.has(line)))
  const inFiles = files.flatMap(({ lines }) => lines.flatMap(({ constants = [] }) => constants))
  return {
    constants: [
      ...points.flatMap(({ decision }) => decision?.clues.constants ?? []),
      ...points.flatMap(({ constants = [] }) => constants),
      ...inFiles.filter((constant) => typeof constant === 'number' && constant > 2),
    ],
    literals: distinct(inFiles.flatMap((text) => (typeof text === 'string' && text.length < 30 ? text : []))),
  }
}

/** The optional numbers that make no difference to a call, as they belong to another of the skill's modes. */
async function idlePlaces(
  inputs: SkillInputs,
  centre: JsonObject,
  usual: Tried,
  attempt: (args: unknown) => Promise<Tried>,
): Promise<string[]> {
  const idle: string[] = []
  for (const field of worked(usual) ? inputs.fields : []) {
    const others = [0, 1, 37, 5000].flatMap((value) => inputs.withField(centre, field.path, value) ?? [])
    let isIdle = !field.required && takesNumber(field) && others.length > 1
    for (const args of others) isIdle &&= isDeepStrictEqual((await attempt(args)).behaviour, usual.behaviour)
    if (isIdle) idle.push(placeOf(field.path))
  }
  return idle
}

/**
 * Tries the calls near `given`, and returns the one that it found to do most. Running a line does not check it, so a
 * call that works and runs new code has its own close neighbours tried in turn.
 */
export async function explore(
  player: Player,
  subject: Subject,
  site: Site,
  given: SequenceStep,
  range: 'wide' | 'close',
): Promise<SequenceStep> {
  if (range === 'close' && subject.centres-- <= 0) return given
  const { portable, context } = player
  const { selection } = subject
  const inputs = inputsAround(context.inputs(subject.skill), given.args)
  const isWide = range === 'wide'
  const base = isWide && subject.onlyReads ? withTree(player, given) : given
  const centres: [SequenceStep, substance: number][] = []
  const stepFor = (args: unknown): SequenceStep => withArguments(base, portable.contract(args))
  const offer = async (step: SequenceStep, place: string, isEdge?: boolean): Promise<Tried> => {
    const tried = await site.attempt(step)
    if (place && selection.isNewCode(tried)) centres.push([step, substanceOf(tried)])
    // As it was asked for, so that a call about a copy of the record counts as the same call.
    if (selection.keeps({ ...tried, step }, place, isEdge)) await site.keep(tried)
    return tried
  }

  selection.makeRoom(range)
  let first = await offer(base, '', true)
  if (!isObject(base.args)) return base
  let centre: JsonObject = portable.expand(base.args)
  // A library may hold data of its own, which only its answers show.
  const shown = sentIn([{ skill: '', args: first.behaviour.answer }]).slice(0, worked(first) ? 8 : 0)
  const sent = portable.expand([...sentIn(site.before.slice(0, 30)), ...shown])
  if (isWide) {
    const fixed = (base.references ?? []).map(({ at }) => at)
    for (const [path, value] of heldValues(centre, fixed, sent)) {
      const args = inputs.withField(centre, path, value)
      const tried = args && (await offer(stepFor(args), '', subject.onlyReads))
      if (tried && substanceOf(tried) > substanceOf(first) + 1) [centre, first] = [args, tried]
    }
    const plain = telling(inputs, centre, fixed)
    const told = await offer(stepFor(plain), '', true)
    if (substanceOf(told) >= substanceOf(first) - 1) [centre, first] = [plain, told]
    const general = await withGeneralValues(player, first, site.attempt)
    if (general) await offer(general.step, '', true)
    for (const variant of [0, 1])
      await offer(stepFor(telling(inputs, withOptional(inputs, centre), fixed, variant)), 'all', true)
    for (const args of inputs.plausible(2)) await offer(stepFor(args), '')
    // MCP lets a client leave the arguments out.
    if (context.library.info.mcp) await offer({ skill: base.skill, args: undefined }, 'arguments', true)
    for (const step of inOtherFolder(stepFor(centre))) await offer(step, '', true)
  }

  const code = codeAround(player, first)
  const idle = subject.onlyReads
    ? await idlePlaces(inputs, centre, first, (args) => site.attempt(stepFor(args)))
    : []
  const live = { ...inputs, fields: inputs.fields.filter(({ path }) => !idle.includes(placeOf(path))) }
  const bounds = await boundsOf(live, centre, isWide ? code.constants : undefined, async (args) =>
    wayOf(await site.attempt(stepFor(args))),
  )
  const near = [
    ...(isWide && first.behaviour.requests ? needingEscapes(inputs, centre) : []),
    ...omissionsOf(live, centre, isWide),
    ...bounds,
    ...neighboursOf(live, centre, { sent, ...code }, isWide)
      .filter(({ place }) => !idle.includes(place))
      .slice(0, mostNeighbours[range] * (subject.onlyReads ? 1.5 : 1)),
  ]
  const all = [...inTurns(near.filter(({ isEdge }) => isEdge)), ...near.filter(({ isEdge }) => !isEdge)]
  for (const { args, place, isEdge } of all)
    if (!selection.isFull && (JSON.stringify(args) ?? '').length < 3000)
      await offer(stepFor(args), place, isEdge)
  const deep = centres
    .filter(([, substance]) => substance > substanceOf(first) - 5)
    .sort((a, b) => b[1] - a[1])
  for (const [step] of deep.slice(0, isWide ? 3 : 1)) await explore(player, subject, site, step, 'close')
  return withArguments(given, portable.contract(centre))
}
