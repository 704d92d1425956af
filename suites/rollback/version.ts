import { groupBy } from '../../harness/evidence/groups.ts'
import { platformOf, type Change } from './comparer.ts'
import type { Drill } from './drill.ts'
import { holdsCode, type Snapshot } from './snapshot.ts'

/** Which version a snapshot shows. `remaining` is how it differs from the old one. */
export type RunningVersion =
  /** `doubts` are answers that each of the three starts gave differently. */
  | { kind: 'old'; doubts: Change[] }
  | { kind: 'new'; remaining: Change[] }
  /** `missed` are the platforms that are wholly new, and `others` all else that is not old. */
  | { kind: 'mixed'; missed: Map<string, Change[]>; others: Change[] }
  | { kind: 'down'; why: string; codeIsOld: boolean }

const isBehaviour = ({ fact, dependsOnData }: Change): boolean => fact.kind !== 'source' && !dependsOnData

/** The changes by which the new version can be told from the old. Files count only when nothing else does. */
export function marksOf(changes: Change[]): Change[] {
  const behaviour = changes.filter(isBehaviour)
  return behaviour.length > 0 ? behaviour : changes.filter(({ fact }) => fact.kind === 'source')
}

/** `deployed` is missing if the drill was cut short before it saw the new version. */
export function versionOf(
  { baseline: { comparer, snapshot: old }, deployment: { waits } }: Drill,
  deployed: Snapshot | undefined,
  now: Snapshot,
): RunningVersion {
  const sinceOld = comparer.changes(old, now)
  const marks = deployed ? marksOf(comparer.changes(old, deployed)) : []
  const marked = new Set(marks.map(({ key }) => key))
  if (now.down) {
    return {
      kind: 'down',
      why: now.down,
      codeIsOld: holdsCode(old) && sinceOld.length === 0 && !deployed?.down,
    }
  }

  const notNew = deployed ? comparer.changes(deployed, now).filter(({ dependsOnData }) => !dependsOnData) : []
  const sinceNew = new Set(notNew.map(({ key }) => key))
  const differing = sinceOld.filter(
    (change) => isBehaviour(change) || (change.fact.kind === 'source' && marked.has(change.key)),
  )
  // A server that skillgate cannot restart never showed which answers change with every start, such as a pid.
  const isDoubt = ({ key, fact, differences: [{ path }] }: Change): boolean =>
    waits && fact.kind === 'answer' && path.length > 0 && marked.has(key) && sinceNew.has(key)
  const remaining = differing.filter((change) => !isDoubt(change))
  if (remaining.length === 0) return { kind: 'old', doubts: differing }

  const isWhollyNew = (own: Change[]): boolean => own.length > 0 && own.every(({ key }) => !sinceNew.has(key))
  if (isWhollyNew(marks)) return { kind: 'new', remaining }
  const missed = new Map<string, Change[]>()
  const others: Change[] = []
  for (const [platform, own] of groupBy(remaining, platformOf)) {
    if (platform && isWhollyNew(marks.filter((mark) => platformOf(mark) === platform)))
      missed.set(platform, own)
    else others.push(...own)
  }
  return { kind: 'mixed', missed, others }
}

export function describeVersion(version: RunningVersion): string {
  if (version.kind === 'down') return 'No version was left running: the library does not start.'
  if (version.kind !== 'mixed') return `The ${version.kind} version was left running.`
  if (version.others.length > 0) return 'What was left running is neither the old version nor the new one.'
  return `The new version was left running on ${[...version.missed.keys()].join(' and ')}, and the old one elsewhere.`
}
