import type { InvalidInput } from '../../core/inputs.ts'
import { type JsonObject, valueAt, withValueAt } from '../../core/json.ts'
import type { Site } from '../site.ts'
import type { Workshop } from '../workshop.ts'
import { breachesAt } from './breaches.ts'
import { shareOut } from './share.ts'

const maxInputs = 400

/** Other names under which the validator reports the same fault. */
const synonyms: Record<string, string[]> = {
  enum: ['const'],
  type: ['enum', 'const'],
  required: ['dependentRequired', 'dependencies', 'anyOf', 'oneOf'],
  additionalProperties: ['unevaluatedProperties'],
  items: ['unevaluatedItems'],
}

/** Arguments that the validator finds exactly one fault in, and the one that was meant. */
export function invalidInputs(workshop: Workshop, base: JsonObject): InvalidInput[] {
  const bySite = workshop.sites.map((site) => inputsAt(workshop, base, site))
  return shareOut(
    bySite,
    maxInputs,
    () => true,
    () => workshop.cuts.add(`invalid inputs past about ${maxInputs}`),
  )
}

function* inputsAt(workshop: Workshop, base: JsonObject, site: Site): Generator<InvalidInput> {
  const host = workshop.reach(base, site)
  if (host === undefined) return
  const present = valueAt(host, site.path)
  for (const { keyword, purpose, values } of breachesAt(workshop, site, present))
    for (const value of values) {
      if (value === undefined || !workshop.isSafe(site, value, present)) continue
      const args = withValueAt(host, site.path, value)
      const [violation, ...others] = workshop.validator.violations(args)
      if (!violation || others.length > 0) continue
      if (violation.keyword !== keyword && !synonyms[keyword]?.includes(violation.keyword)) continue
      yield { args, purpose, violation }
      break
    }
}
