import { groupBy, sumOf } from '../../../harness/evidence/groups.ts'
import { nameSkills } from '../format.ts'
import type { Cell } from '../traffic/tally.ts'

/** Both thresholds have one form: no more than a share of the calls may be bad. For p95, that is 5% being slow. */
export interface Threshold {
  calls(cell: Cell): number
  bad(cell: Cell): number
  allowedShare(cell: Cell): number
}

/** One defect: the cells that show it, and the skill and platform that they have in common. */
export interface Overrun {
  cells: Cell[]
  skill?: string
  place?: string
}

/** How rarely a library that keeps its limit may look this bad by chance, over all its cells together. */
const falseAlarmChance = 0.01

function allowedIn(threshold: Threshold, cells: Cell[]): number {
  return sumOf(cells, (cell) => threshold.calls(cell) * threshold.allowedShare(cell))
}

function isOver(threshold: Threshold, cells: Cell[]): boolean {
  // 1 - 0.999 is not exactly 0.001.
  return sumOf(cells, threshold.bad) > allowedIn(threshold, cells) + 1e-6
}

/** The Chernoff bound on the chance of so many bad calls, if the cells were just at their limit. */
function chanceOf(threshold: Threshold, cells: Cell[]): number {
  const [bad, allowed] = [sumOf(cells, threshold.bad), allowedIn(threshold, cells)]
  return isOver(threshold, cells) ? Math.exp(bad - allowed + bad * Math.log(allowed / bad)) : 1
}

/** Whether the calls are enough for the limit to allow one bad one. With fewer, nothing shows that it is kept. */
export function hasEnoughCalls(threshold: Threshold, cells: Cell[]): boolean {
  const allowsNone = cells.length > 0 && cells.every((cell) => threshold.allowedShare(cell) === 0)
  return allowsNone || allowedIn(threshold, cells) > 1 - 1e-6
}

function groupsOf(cells: Cell[], key: 'skill' | 'platform'): Cell[][] {
  return [...groupBy(cells, (cell) => cell[key]).values()]
}

export function overrunOf(culprits: Cell[], all: Cell[]): Overrun {
  const only = (key: 'skill' | 'platform'): string | undefined =>
    groupsOf(culprits, key).length === 1 ? culprits[0]?.[key] : undefined
  return {
    cells: culprits,
    skill: only('skill'),
    place: groupsOf(all, 'platform').length > 1 ? only('platform') : undefined,
  }
}

/**
 * The whole run is held to the plain limit. A skill or a platform must be over it by more than chance explains,
 * or one failure in a skill's 200 calls would fail a library that keeps 99.9%. What most skills share is one
 * defect, not one each.
 */
export function overrunsOf(threshold: Threshold, cells: Cell[]): Overrun[] {
  const skills = groupsOf(cells, 'skill')
  const parts = [cells, ...skills, ...groupsOf(cells, 'platform'), ...cells.map((cell) => [cell])]
  const proved = parts.filter((part) => chanceOf(threshold, part) < falseAlarmChance / skills.length)
  if (proved.length === 0 && !(hasEnoughCalls(threshold, cells) && isOver(threshold, cells))) return []

  const culprits = cells.filter((cell) => isOver(threshold, [cell]))
  const bySkill = groupsOf(culprits, 'skill')
  const provedSkills = bySkill.filter((part) => chanceOf(threshold, part) < falseAlarmChance / skills.length)
  const isShared = bySkill.length > skills.length / 2 || provedSkills.length === 0
  return (isShared ? [culprits] : provedSkills).map((part) => overrunOf(part, cells))
}

/** "get_time on slack", "3 skills". */
export function subjectOf({ cells, place }: Overrun): string {
  const skills = nameSkills([...new Set(cells.map((cell) => cell.skill))])
  return place ? `${skills} on ${place}` : skills
}
