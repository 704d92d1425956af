import { type Path, placeOf, valueAt } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { isStructural, type Loss, lossesBetween, propertiesBetween } from '../compare/index.ts'
import { describeNarrowing, describeWeakening } from '../describe.ts'
import { withoutParameterNames } from '../glob.ts'
import { sortedJson } from '../sorted-json.ts'
import { schemaOf, type Direction, type Surface } from '../sources/surface.ts'

/** `doubtful` may be breaking, but nothing proves it. */
export const verdicts = ['breaking', 'doubtful', 'deprecated', 'safe'] as const

export interface ApiChange {
  item: string
  /** Not set for a change to the whole item. */
  side?: Direction
  path: Path
  verdict: (typeof verdicts)[number]
  text: string
  /** The change is that the property at `path` must now be sent. */
  required?: boolean
  witness?: unknown
}

type Detail = Omit<ApiChange, 'item' | 'side'>

/** Every change between two versions of an API, as its caller would feel it. */
export function changesBetween(before: Surface, after: Surface): ApiChange[] {
  const unmatched = new Map(Object.keys(after.items).map((name) => [withoutParameterNames(name), name]))
  const changes: ApiChange[] = []
  for (const [item, earlier] of Object.entries(before.items)) {
    const name = Object.hasOwn(after.items, item) ? item : unmatched.get(withoutParameterNames(item))
    unmatched.delete(withoutParameterNames(item))
    const later = name === undefined ? undefined : after.items[name]
    if (!later) {
      changes.push({ item, path: [], verdict: 'breaking', text: 'It was removed.' })
      continue
    }
    if (later.deprecated && !earlier.deprecated)
      changes.push({ item, path: [], verdict: 'deprecated', text: 'It was deprecated.' })
    for (const side of ['sends', 'receives'] as const) {
      const [old, present] = [schemaOf(before, earlier, side), schemaOf(after, later, side)]
      if (old === undefined || sortedJson(old) === sortedJson(present)) continue
      const details = side === 'sends' ? sentChanges(old, present) : receivedChanges(old, present)
      changes.push(...details.map((detail) => ({ item, side, ...detail })))
    }
  }
  for (const item of unmatched.values())
    changes.push({ item, path: [], verdict: 'safe', text: 'It was added.' })
  return changes
}

function sentChanges(before: unknown, after: unknown): Detail[] {
  const losses = lossesBetween(before, after)
  const narrowings = losses.map((loss): Detail => {
    const detail = { path: loss.path, text: describeNarrowing(loss, 'What is sent') }
    if (loss.status !== 'proved') return { ...detail, verdict: 'doubtful' }
    return { ...detail, verdict: 'breaking', witness: loss.witness, required: loss.kind === 'missing' }
  })
  const details = [...narrowings, ...propertyDetails(before, after, losses, 'breaking')]
  const told = new Set(details.map(({ path }) => placeOf(path)))
  const gains = lossesBetween(after, before).flatMap((gain): Detail[] => {
    if (gain.status !== 'proved' || told.has(placeOf(gain.path))) return []
    const gained =
      gain.kind === 'missing'
        ? 'is no longer required'
        : `now takes ${preview(valueAt(gain.witness, gain.path), 40)} (was ${gain.demand})`
    return [{ path: gain.path, verdict: 'safe', text: `"${placeOf(gain.path)}" ${gained}.` }]
  })
  return [...details, ...gains]
}

/** APIs add values, variants and fields to their answers as a matter of course. A lost field or type breaks a reader. */
function receivedChanges(before: unknown, after: unknown): Detail[] {
  const losses = lossesBetween(after, before)
  const weakenings = losses.map((loss): Detail => {
    const detail = { path: loss.path, text: describeWeakening(loss, 'What is received') }
    if (loss.status === 'proved' && isStructural(loss))
      return { ...detail, verdict: 'breaking', witness: loss.witness }
    return { ...detail, verdict: loss.status === 'suspected' ? 'doubtful' : 'safe' }
  })
  return [...weakenings, ...propertyDetails(before, after, losses, 'doubtful')]
}

function propertyDetails(
  before: unknown,
  after: unknown,
  losses: Loss[],
  dropped: ApiChange['verdict'],
): Detail[] {
  const verdictOf = { dropped, added: 'safe', deprecated: 'deprecated' } as const
  return propertiesBetween(before, after, losses).map(({ path, kind }) => ({
    path,
    verdict: verdictOf[kind],
    text: `${path.length > 0 ? `"${placeOf(path)}"` : 'It'} was ${kind}.`,
  }))
}
