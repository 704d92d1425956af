import type { InvalidInput } from '../../core/inputs.ts'
import { type JsonObject, valueAt, withValueAt } from '../../core/json.ts'
import type { SchemaNode } from '../schema-node.ts'
import type { GeneratorContext } from '../generator-context.ts'
import { negativeCasesAt } from './negative-cases.ts'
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
  const byNode = generator.nodes.map((node) => inputsAt(generator, base, node))
  return shareOut(
    byNode,
    maxInputs,
    () => true,
    () => generator.cuts.add(`invalid inputs past about ${maxInputs}`),
  )
}

function* inputsAt(generator: GeneratorContext, base: JsonObject, node: SchemaNode): Generator<InvalidInput> {
  const host = generator.reach(base, node)
  if (host === undefined) return
  const present = valueAt(host, node.path)
  for (const { keyword, purpose, values } of negativeCasesAt(generator, node, present))
    for (const value of values) {
      if (value === undefined || !generator.isSafe(node, value, present)) continue
      const args = withValueAt(host, node.path, value)
      const [violation, ...others] = generator.validator.violations(args)
      if (!violation || others.length > 0) continue
      if (violation.keyword !== keyword && !synonyms[keyword]?.includes(violation.keyword)) continue
      yield { args, purpose, violation }
      break
    }
}
