import { isObject, parseJson } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { namesOf, objectOf, type JsonType } from '../schema/reading/keywords.ts'
import { createResolver, type Shape } from '../schema/reading/resolver.ts'

/** A top-level field, as a platform with flat options sees it. */
export interface Parameter {
  types: Set<JsonType>
  shapes: Shape[]
  required: boolean
}

const known = new WeakMap<Skill, Map<string, Parameter>>()

export function parametersOf(skill: Skill): Map<string, Parameter> {
  let parameters = known.get(skill)
  if (parameters) return parameters
  known.set(skill, (parameters = new Map()))
  const resolver = createResolver(skill.inputSchema)
  for (const { schema } of resolver.shapes(skill.inputSchema).filter(({ type }) => type === 'object')) {
    for (const [name, property] of Object.entries(objectOf(schema.properties))) {
      const shapes = [...(parameters.get(name)?.shapes ?? []), ...resolver.shapes(property)]
      const required = namesOf(schema.required).includes(name)
      parameters.set(name, { shapes, types: new Set(shapes.map(({ type }) => type)), required })
    }
  }
  return parameters
}

/** A string as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** Why a field's value, once it is text, could be read back as something else. */
export function ambiguity(value: unknown, { types }: Parameter): string | undefined {
  const isText = typeof value === 'string'
  if (isText && !value.isWellFormed()) return 'text that is not valid Unicode'
  if (!types.has('string')) return isText ? 'text in a field that takes none' : undefined
  if (!isText) return 'a value that would be read as text, in a field that takes text'
  return types.size > 1 && parseJson(value) !== undefined
    ? 'text that reads as JSON, in a field of several types'
    : undefined
}

/** Why arguments do not fit flat, named options. `obstacle` adds a platform's own limits on one value. */
export function cannotFlatten(
  skill: Skill,
  args: unknown,
  obstacle: (value: unknown, parameter: Parameter, name: string) => string | undefined,
): string | undefined {
  if (!isObject(args)) return 'arguments that are no object'
  for (const [name, value] of Object.entries(args)) {
    const parameter = parametersOf(skill).get(name)
    const reason = parameter
      ? (obstacle(value, parameter, name) ?? ambiguity(value, parameter))
      : 'an undeclared field'
    if (reason) return reason
  }
  return undefined
}
