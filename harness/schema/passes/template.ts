import type { SkillInputs } from '../../core/inputs.ts'
import { isObject, type Path, valueAt } from '../../core/json.ts'
import { Dice } from '../dice.ts'
import type { Guards } from '../guards.ts'
import { minimalStyle, type Style } from '../values/builder.ts'
import { namesRecord } from '../values/safety.ts'
import { plausibleScalars } from '../values/scalars.ts'
import type { Workshop } from '../workshop.ts'

/** For a writing skill whose every allowed id (1 to 20, say) may name a record of the user's. */
export function templateOf(workshop: Workshop, guards: Guards): SkillInputs['template'] {
  const { policy, seed, roots } = workshop
  const asForRead = { policy: { ...policy, writes: false }, variant: 0, dice: new Dice(seed) }
  const marked: Path[] = []
  const style: Style = {
    ...minimalStyle,
    scalar(site) {
      if (site.choices || !namesRecord(site, policy)) return undefined
      marked.push(site.path)
      const [stopgap] = plausibleScalars(site, asForRead)
      return stopgap
    },
  }
  const args = guards.complete(workshop.builder(0, style).any(roots))
  const blanks = marked.filter((path) => valueAt(args, path) !== undefined)
  // The places of a list's other items are not among the blanks.
  const isWhole = blanks.every((path) =>
    path.every(
      (step, at) => typeof step === 'string' || (valueAt(args, path.slice(0, at)) as unknown[]).length === 1,
    ),
  )
  return isObject(args) && workshop.isValid(args) && blanks.length > 0 && isWhole
    ? { args, blanks }
    : undefined
}
