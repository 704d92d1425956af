import { hasType } from '../../../harness/schema/reading/keywords.ts'
import { buildArray } from './build-array.ts'
import { buildNumber } from './build-number.ts'
import { buildObject } from './build-object.ts'
import { buildString } from './build-string.ts'
import { type Solution, bearsOut, type Claim, firstFound, found, none, type Solver } from './claim.ts'
import { subjectOf } from './rule.ts'

/** One value of each sort that `type` can tell apart. */
const specimens = ['', 1, 0.5, true, false, {}, [], null]

/** A small value that bears out the settled claims. The open ones only say which properties are declared. */
export function buildValue(settled: Claim[], open: Claim[], solver: Solver): Solution {
  const types = settled.filter(({ rule }) => rule.kind === 'type')
  const isAbout = (specimen: unknown, { rule }: Claim): boolean => {
    const subject = subjectOf(rule)
    return subject !== undefined && hasType(specimen, subject)
  }
  // Only a value of the type that a rule is about can break it.
  const broken = settled.filter(({ rule, holds }) => !holds && subjectOf(rule))
  const possible = specimens.filter(
    (specimen) => bearsOut(types, specimen) && broken.every((claim) => isAbout(specimen, claim)),
  )
  const meant = possible.filter((specimen) => settled.some((claim) => isAbout(specimen, claim)))
  return firstFound(new Set([...meant, ...possible]), (specimen) => {
    if (typeof specimen === 'string') return buildString(settled)
    if (typeof specimen === 'number') return buildNumber(settled, Number.isInteger(specimen))
    if (Array.isArray(specimen)) return buildArray(settled, solver)
    if (hasType(specimen, 'object')) return buildObject(settled, open, solver)
    return bearsOut(settled, specimen) ? found(specimen) : none
  })
}
