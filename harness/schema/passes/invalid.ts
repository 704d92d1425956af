import type { InvalidInput } from '../../core/inputs.ts'
import { type JsonObject, valueAt, withValueAt } from '../../core/json.ts'
import type { SchemaNode } from '../schema-node.ts'
import type { GeneratorContext } from '../generator-context.ts'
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
export function invalidInputs(generator: GeneratorContext, base: JsonObject): InvalidInput[] {
  const bySite = generator.sites.map((site) => inputsAt(generator, base, site))
  return shareOut(
    bySite,
    maxInputs,
    () => true,
    () => generator.cuts.add(`invalid inputs past about ${maxInputs}`),
  )
}

function* inputsAt(generator: GeneratorContext, base: JsonObject, site: SchemaNode): Generator<InvalidInput> {
  const host = generator.reach(base, site)
  if (host === undefined) return
  const present = valueAt(host, site.path)
  for (const { keyword, purpose, values } of breachesAt(generator, site, present))
    for (const value of values) {
      if (value === undefined || !generator.isSafe(site, value, present)) continue
      const args = withValueAt(host, site.path, value)
      const [violation, ...others] = generator.validator.violations(args)
      if (!violation || others.length > 0) continue
      if (violation.keyword !== keyword && !synonyms[keyword]?.includes(violation.keyword)) continue
      yield { args, purpose, violation }
      break
    }
}
