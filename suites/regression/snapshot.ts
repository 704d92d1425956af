import { relative, resolve } from 'node:path'
import { GateError } from '../../harness/core/errors.ts'
import type { Settings } from '../../harness/core/settings/index.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { distinct } from '../../harness/evidence/groups.ts'
import { plural } from '../../harness/evidence/text.ts'
import { changesIn } from './changes.ts'
import { isCaseKept, isThere, playablePart } from './check.ts'
import { isSkill, parserNames, schemaDigest, sequencesOf, stepsOf, type Snapshot } from './format.ts'
import { joined, planCases, planSequences } from './plan/index.ts'
import type { ParserRequests } from './plan/parsers.ts'
import { Player } from './player.ts'
import { playAll } from './replay.ts'
import { playOtherwise, recordAll } from './record.ts'
import { readSnapshots, writeSnapshots, type Stored, type Written } from './store.ts'
import { digestsOf, newAmong, uncoveredLines } from './uncovered.ts'

/** Starts the library in a new `{scratch}` for the time of `work`. */
export type OpenSession = <Result>(work: (context: SuiteContext) => Promise<Result>) => Promise<Result>

const effort = 3

/** The old snapshots, less what the library and the config no longer have. */
function stillThere(player: Player, stored: Stored): Snapshot[] {
  return stored.snapshots
    .filter(({ skill }) => isThere(player, skill))
    .map((snapshot) => ({
      ...snapshot,
      sequences: snapshot.sequences
        .filter((sequence) => isCaseKept(player, sequence))
        .map((sequence) => playablePart(player, sequence)),
    }))
}

/** The skills and parsers for which no calls were chosen with their present schemas. */
function unsearchedAmong({ context: { library }, subjects }: Player, old: Snapshot[]): string[] {
  const parsers = Object.entries(parserNames).flatMap(([name, member]) =>
    library.abilities[member] ? name : [],
  )
  return [...subjects.map(({ name }) => name), ...parsers].filter(
    (name) =>
      !old.some(
        ({ skill, schema, sequences }) =>
          skill === name &&
          schema === schemaDigest(library.skill(name)) &&
          sequences.some((one) => !one.case),
      ),
  )
}

function summarise(folder: string, written: Written[], snapshots: Snapshot[], notes: string[]): string[] {
  const count = (change: Written['change']): string[] => {
    const skills = written.filter((one) => one.change === change).map(({ skill }) => skill)
    return skills.length === 0
      ? []
      : [change === 'unchanged' ? `${skills.length} unchanged` : `${change}: ${skills.join(', ')}`]
  }
  const calls = sequencesOf(snapshots)
    .flatMap(stepsOf)
    .filter(({ result }) => result && result.outcome !== 'varies')
  return [
    `${relative('.', folder) || '.'} holds ${plural(calls.length, 'call')} in ${plural(snapshots.length, 'snapshot')}.`,
    ...(['added', 'updated', 'removed', 'unchanged'] as const).flatMap(count).map((line) => `  ${line}`),
    ...notes,
  ]
}

function gapsOf({ context: { library }, subjects }: Player, snapshots: Snapshot[]): string[] {
  const steps = sequencesOf(snapshots).flatMap(stepsOf)
  const byReason = new Map<string, string[]>()
  for (const skill of library.skills) {
    const access = library.access(skill)
    const endings = steps.flatMap(({ skill: name, result }) =>
      name === skill.name && result ? result.outcome : [],
    )
    if (skill.disabled || endings.includes('ok') || endings.includes('unanswered')) continue
    const reason =
      endings.length > 0 || subjects.some(({ name }) => name === skill.name)
        ? 'no call succeeded; give it a case'
        : 'reason' in access
          ? access.reason
          : 'it writes to a server that cannot be reset; let skillgate start it, by its command or under "services"'
    byReason.set(reason, [...(byReason.get(reason) ?? []), skill.name])
  }
  const varying = steps.flatMap(({ skill, result }) => (result?.outcome === 'varies' ? skill : []))
  return [
    ...[...byReason].map(([reason, names]) => `No success is recorded for ${names.join(', ')}: ${reason}.`),
    ...(varying.length > 0
      ? [
          `Not compared, as the outcome varied between runs: ${plural(varying.length, 'call')} to ${distinct(varying).join(', ')}.`,
        ]
      : []),
  ]
}

/** Records or updates the snapshots, and returns the lines to print. */
export async function takeSnapshots(
  settings: Settings,
  open: OpenSession,
  parserRequests: ParserRequests,
): Promise<string[]> {
  const folder = resolve(settings.root, settings.snapshots)
  const stored = await readSnapshots(folder)

  const first = await open(async (context) => {
    const player = new Player(context)
    const old = stillThere(player, stored)
    player.watchesComparisons = true
    let run = await playAll(player, sequencesOf(old))
    const added = planCases(player, new Set(sequencesOf(old).map((sequence) => sequence.case)))
    // Unchanged code gets no more calls, as a search may find more by chance, and the files would never rest.
    const unsearched = unsearchedAmong(player, old)
    const hasNewCode = old.length === 0 || newAmong(uncoveredLines(player), stored.uncovered).length > 0
    if (hasNewCode || unsearched.length > 0) {
      const planned = await planSequences(player, { effort, parserRequests, old, covered: player.covered })
      added.push(
        ...planned.filter(({ skill }) => hasNewCode || unsearched.includes(skill) || !isSkill(skill)),
      )
    }
    const snapshots = joined([...old, ...added])
    const hasMore = sequencesOf(added).length > 0
    if (hasMore) {
      player.covered.clear()
      run = await playAll(player, sequencesOf(snapshots))
    }
    const isStale =
      hasMore || [...run].some(([sequence, played]) => changesIn(player, sequence, played).length > 0)
    const uncovered = uncoveredLines(player)
    return { player, old: new Set(sequencesOf(old)), snapshots, run, isStale, uncovered }
  })

  const { player, old, run } = first
  const runs = [run]
  // In another folder, so that nothing that follows from a path is taken to be fixed.
  if (first.isStale)
    await open(async (context) => {
      const other = new Player(context)
      runs.push(...(await playOtherwise(other, run)))
      first.uncovered.push(...uncoveredLines(other))
    })
  const snapshots = recordAll(player, first.snapshots, runs, old)
  const uncovered = digestsOf(first.uncovered)
  const gaps = gapsOf(player, snapshots)
  if (snapshots.length === 0)
    throw new GateError(['No call could be recorded, so nothing was written.', ...gaps].join('\n'))
  return summarise(folder, await writeSnapshots(folder, stored, { snapshots, uncovered }), snapshots, gaps)
}
