import { forEachLeaf, placeOf } from '../../../harness/core/json.ts'
import type { Use } from '../../../harness/core/settings/drift.ts'
import { matchesAny, withoutParameterNames } from '../glob.ts'
import type { ApiChange } from './changes.ts'
import type { SeenRequest } from './requests.ts'

function isWithin(place: string, outer: string): boolean {
  return outer === '' || place === outer || place.startsWith(`${outer}.`) || place.startsWith(`${outer}[`)
}

function placesIn(value: unknown): string[] {
  const places: string[] = []
  forEachLeaf(value, (_, path) => places.push(placeOf(path)))
  return places
}

/** A newly required property hits whoever sends the object that holds it. */
function isDeclared({ item, path, required }: ApiChange, use: Use): boolean {
  const place = placeOf(required ? path.slice(0, -1) : path)
  const touches = (field: string): boolean => isWithin(field, place) || isWithin(place, field)
  return matchesAny([use.item], item) && (use.fields?.some(touches) ?? true)
}

/** What a skill reads of an answer cannot be seen, so any change to the answer counts. */
function isSeen({ item, side, path, required }: ApiChange, request: SeenRequest): boolean {
  if (withoutParameterNames(request.item) !== withoutParameterNames(item)) return false
  if (side !== 'sends' || request.status !== 'checked') return true
  const places = ['', ...placesIn(request.value)]
  const carries = (steps: ApiChange['path']): boolean =>
    places.some((place) => isWithin(place, placeOf(steps)))
  return required
    ? request.violations.some((violation) => placeOf(violation.path) === placeOf(path))
    : carries(path)
}

/** The skills that a change hits, which may be none by name, or `undefined` if the library does not use what changed. */
export function skillsHit(
  change: ApiChange,
  uses: readonly Use[],
  requests: readonly SeenRequest[],
): string[] | undefined {
  const declared = uses.filter((use) => isDeclared(change, use))
  const seen = requests.filter((request) => isSeen(change, request))
  if (declared.length + seen.length === 0) return undefined
  return [
    ...new Set([
      ...declared.flatMap(({ skills }) => skills ?? []),
      ...seen.flatMap(({ skill }) => skill ?? []),
    ]),
  ].sort()
}
