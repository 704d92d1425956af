import { placeOf, withValueAt } from '../../harness/core/json.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { clip, plural, preview } from '../../harness/evidence/text.ts'
import { looksReadOnly } from '../../harness/inference/effects.ts'
import type { Difference } from '../../harness/oracle/comparer/index.ts'
import { evidenceOf, pickSteps } from '../../harness/sequence/index.ts'
import { fitsOf, isError } from './changes.ts'
import type { Code, Context } from './codes.ts'
import { confirmChanges, shorten, type Regression } from './confirm.ts'
import {
  blocksStore,
  isSkill,
  parserOf,
  partsOfName,
  restart,
  sequencesOf,
  stepsOf,
  type RecordedSequence,
  type RecordedStep,
  type Snapshot,
} from './format.ts'
import { textIn } from './observe/shape.ts'
import type { Player } from './player.ts'
import { playAll, type Run } from './replay.ts'
import { printJson } from './store.ts'
import { newAmong, uncoveredLines } from './uncovered.ts'

/** What the library is compared with. */
export interface Reference {
  /** "the snapshot", or a git ref. */
  name: string
  snapshots: Snapshot[]
  uncovered: string[]
  /** The skills that it had, where that is more than those with snapshots. */
  skills?: string[]
  /** Goes into the ids of findings, so that accepting a change does not accept the next. */
  version?: string
  /** How to approve a change. */
  hint(code: Code): string
}

/** Each costs a restart or two. */
const mostShortened = 5
const mostLinesListed = 20

export function isThere({ context: { library } }: Player, name: string): boolean {
  const parser = parserOf(name)
  const [kind, skill] = partsOfName(name) ?? [undefined, name]
  if (!kind || kind === 'declaration') return library.skill(skill)?.disabled === false
  return parser ? library.abilities[parser] : name === restart || library.info.mcp !== undefined
}

/** A case is played from the config, so its record means nothing once it has been changed or taken out there. */
export const isCaseKept = (player: Player, { case: key, steps }: RecordedSequence): boolean =>
  key === undefined || (player.cases.has(key) && steps.every(({ skill }) => isThere(player, skill)))

/** Without the steps of skills that are gone. */
export const playablePart = (player: Player, sequence: RecordedSequence): RecordedSequence =>
  keepingSteps(sequence, ({ skill }) => isThere(player, skill))

export function keepingSteps(
  sequence: RecordedSequence,
  keeps: (step: RecordedStep) => boolean,
): RecordedSequence {
  const { steps, reads } = sequence
  const all = stepsOf(sequence)
  const kept = [...all.keys()].filter((at) => keeps(all[at]!))
  if (kept.length === all.length) return sequence
  const picked = pickSteps(all, kept) as RecordedStep[]
  const count = kept.filter((at) => at < steps.length).length
  return { ...sequence, steps: picked.slice(0, count), ...(reads && { reads: picked.slice(count) }) }
}

const placeFor = ({ version }: Reference, skill: string): string | undefined =>
  [!isSkill(skill) && skill, version && `since ${version}`].filter(Boolean).join(' ') || undefined

function describe({ path, left, right }: Difference): string {
  const [part, ...inner] = path
  const shown = (side: unknown): unknown =>
    textIn(inner.at(-1) === '$lines' ? { $lines: side } : side) ?? side
  const [was, is] = [left, right].map((side) => preview(shown(side), 120))
  if (part === 'outcome') return `it ended as ${String(left)} and now ends as ${String(right)}`
  const subjects: Record<string, string> = {
    answer: 'the answer',
    text: 'the text',
    layout: 'the layout of its JSON',
    requests: 'the upstream request',
  }
  const subject = subjects[String(part)] ?? `the change to ${inner.splice(0, 2)[0] ?? 'files'}`
  const place = placeOf(inner.filter((key) => key !== '$lines')).replace(/^\[\]\.?/, '')
  const where = place ? `${subject}, at ${place},` : subject
  if (left === undefined) return `${where} is new: ${is}`
  return right === undefined ? `${where} was ${was} and is gone` : `${where} was ${was} and is now ${is}`
}

function report(context: Context, reference: Reference, regression: Regression): void {
  const { code, expected, played, differences, steps, results } = regression
  const [first] = differences
  const evidence = evidenceOf(steps, results)
  const isOfSkill = isSkill(evidence.skill)
  const write =
    regression.index < regression.sequence.steps.length &&
    steps.map(({ skill }) => context.library.skill(skill)).findLast((skill) => skill && !looksReadOnly(skill))
  const start = steps.slice(0, -1).findLast(({ skill }) => skill === restart)
  const afterWrite = write && write.name !== evidence.skill ? `after ${write.name} ` : ''
  const afterStart = start && (start.files ? 'on a damaged store ' : 'after a restart ')
  const after = steps.some(blocksStore)
    ? 'with a folder in the place of its store '
    : (afterStart ?? afterWrite)
  // Masks that still fit are shown on both sides, so that the diff holds the change alone.
  const now =
    first.path[0] === 'outcome'
      ? played.behaviour
      : differences.reduce<unknown>((whole, { path, right }) => withValueAt(whole, path, right), expected)
  const more =
    differences.length > 1 && first.path[0] !== 'outcome'
      ? `, with ${plural(differences.length - 1, 'more difference')}`
      : ''
  context.report({
    code,
    ...evidence,
    skill: isOfSkill ? evidence.skill : undefined,
    place: placeFor(reference, evidence.skill),
    message: `Compared with ${reference.name}, ${isOfSkill ? '' : `in ${evidence.skill} `}${after}${describe(first)}${more}.`,
    observed: first.path[0] === 'outcome' ? played.outcome.text : undefined,
    diff: [
      { label: reference.name, text: clip(printJson(expected), 6000) },
      { label: 'now', text: clip(printJson(now), 6000) },
    ],
    hint: reference.hint(code),
  })
}

function countSteps(context: Context, run: Run): void {
  for (const [sequence, results] of run) {
    const withheld = results.find((played) => played?.behaviour.outcome === 'withheld')
    if (withheld)
      context.notChecked({
        skill: withheld.call.skill,
        reason: `recorded calls were not replayed: ${withheld.outcome.text}`,
      })
    for (const [at, { skill, result }] of stepsOf(sequence).entries()) {
      const ending = results[at]?.behaviour.outcome ?? 'withheld'
      if (result && result.outcome !== 'varies' && ending !== 'withheld')
        context.count(1, isSkill(skill) ? skill : undefined)
    }
  }
}

function compareSkills(context: Context, player: Player, reference: Reference): void {
  const recorded = new Set([...reference.snapshots.map(({ skill }) => skill), ...(reference.skills ?? [])])
  const draft = (code: Code, name: string, message: string): void =>
    context.report({
      code,
      skill: isSkill(name) ? name : undefined,
      place: placeFor(reference, name),
      message,
      hint: reference.hint(code),
    })
  for (const name of recorded)
    if (!isThere(player, name))
      draft(
        'recorded-skill-gone',
        name,
        `${name} is in ${reference.name}, but the library no longer offers it.`,
      )
  for (const { name } of player.subjects)
    if (!recorded.has(name)) draft('skill-not-recorded', name, `${name} is not in ${reference.name}.`)
}

function listNewCode(context: Context, player: Player, reference: Reference): void {
  for (const [file, lines] of groupBy(
    newAmong(uncoveredLines(player), reference.uncovered),
    (line) => line.file,
  )) {
    const listed = lines.slice(0, mostLinesListed).map(({ line }) => `${file}:${line}`)
    const more =
      lines.length > listed.length ? ` and ${plural(lines.length - listed.length, 'more line')}` : ''
    context.notChecked({ reason: `new code that no recorded call covers: ${listed.join(', ')}${more}` })
  }
}

/** Replays what was recorded, and reports how the library departs from it. */
export async function checkAgainst(context: Context, player: Player, reference: Reference): Promise<void> {
  compareSkills(context, player, reference)
  // What a skill that is gone would have set up is missing, so such a sequence says nothing about the others.
  const sequences = sequencesOf(reference.snapshots)
    .filter(
      (sequence) =>
        isCaseKept(player, sequence) && sequence.steps.every(({ skill }) => isThere(player, skill)),
    )
    .map((sequence) => playablePart(player, sequence))
  const recordedCases = new Set(sequences.map((sequence) => sequence.case))
  const newCases = [...player.cases.keys()].filter((key) => !recordedCases.has(key)).length
  if (newCases > 0)
    context.notChecked({ reason: `${reference.name} has no record of ${plural(newCases, 'case')}` })
  const run = await playAll(player, sequences, fitsOf(player))
  countSteps(context, run)
  const regressions = await confirmChanges(player, run, (skill) =>
    context.notChecked({ skill, reason: 'a call differed once, and went as recorded when it was repeated' }),
  )
  const isWhole = [...run.values()].flat().every((played) => played?.behaviour.outcome !== 'withheld')
  if (isWhole && !regressions.some(isError)) listNewCode(context, player, reference)
  let shortened = 0
  for (const regression of regressions)
    report(
      context,
      reference,
      isError(regression) && shortened++ < mostShortened ? await shorten(player, regression) : regression,
    )
}
