import type { Field, InputOptions, SkillInputs } from '../core/inputs.ts'
import { isObject, type JsonObject } from '../core/json.ts'
import { mayWrite, type Skill } from '../core/skill.ts'
import { hashOf } from './random-source.ts'
import { invalidInputs } from './passes/invalid.ts'
import { plausibleArguments } from './passes/plausible.ts'
import { randomInputs } from './passes/random.ts'
import { simplerArguments } from './passes/simpler.ts'
import { validInputs } from './passes/valid.ts'
import { Pins } from './pins.ts'
import { SchemaNode } from './schema-node.ts'
import { compileSchema } from './validator.ts'
import { GeneratorContext } from './generator-context.ts'

/** Arguments for one skill. A skill that declares no schema takes any object. */
export function createInputs(skill: Skill, { seed, scratch, root, pin }: InputOptions): SkillInputs {
  const validator = compileSchema(skill.inputSchema ?? {})
  if (!validator.ok) return noInputs(`its schema cannot be used: ${validator.reason}`)
  const roots = SchemaNode.roots(validator, skill).filter(({ type }) => type === 'object')
  if (roots.length === 0) return noInputs('its schema allows no object')

  const policy = { scratch, root, writes: mayWrite(skill) }
  const generator = new GeneratorContext(validator, policy, hashOf(seed, skill.name), roots)
  const builder = generator.builder()
  const built = builder.any(roots)
  const pins = new Pins(skill, pin)
  const plausible = (count: number): JsonObject[] =>
    plausibleArguments(generator, skill.examples, count).map(pins.apply)
  const minimal = isObject(built) && generator.isValid(built) ? pins.apply(built) : plausible(1)[0]
  const judging: Pick<SkillInputs, 'isValid' | 'violations'> = {
    isValid: (args) => isObject(args) && generator.isValid(args),
    violations: (args) =>
      isObject(args)
        ? validator.violations(args)
        : [{ path: [], keyword: 'type', expected: 'object', schema: roots[0]!.schema }],
  }
  const unusable = minimal ? undefined : (builder.obstacle ?? 'no arguments were found that fit its schema')
  if (unusable) return { ...noInputs(unusable), ...judging }

  let fields: Field[] | undefined
  return {
    ...judging,
    unusable,
    get fields() {
      return (fields ??= fieldsOf(generator).filter(({ path }) => !pins.covers(path)))
    },
    cuts: () => [...generator.cuts],
    minimal: () => structuredClone(minimal),
    plausible: (count) => (minimal ? plausible(count) : []),
    valid: (base = minimal) => (base ? [...pins.applyToEach(validInputs(generator, base, minimal))] : []),
    invalid: (base = minimal) =>
      base ? invalidInputs(generator, pins.apply(base)).filter(({ args }) => pins.holdIn(args)) : [],
    random: (count, base = minimal) => (base ? pins.applyToEach(randomInputs(generator, base, count)) : []),
    *simpler(args) {
      for (const simpler of simplerArguments(generator, args)) if (pins.holdIn(simpler)) yield simpler
    },
    isSafe: (path, value) => generator.nodesAt(path).every((node) => generator.isSafe(node, value)),
    withField(base, path, value) {
      for (const node of generator.nodesAt(path)) {
        const args = generator.put(base, node, value, 0, path)
        if (judging.isValid(args)) return pins.covers(path) ? undefined : pins.apply(args as JsonObject)
      }
      return undefined
    },
  }
}

function noInputs(unusable: string): SkillInputs {
  return {
    unusable,
    fields: [],
    isValid: () => false,
    violations: () => [],
    cuts: () => [],
    minimal: () => undefined,
    plausible: () => [],
    valid: () => [],
    invalid: () => [],
    random: () => [],
    isSafe: () => false,
    withField: () => undefined,
    simpler: () => [],
  }
}

/** One field for each place, described by its first shape. */
function fieldsOf({ nodes }: GeneratorContext): Field[] {
  const fields = new Map<string, Field>()
  for (const { path, name, schema, type, required, role } of nodes) {
    if (path.length === 0) continue
    const key = JSON.stringify(path)
    const field = fields.get(key)
    if (!field) fields.set(key, { path, name, schema, types: [type], required, role })
    else if (!field.types.includes(type)) field.types.push(type)
  }
  return [...fields.values()]
}
