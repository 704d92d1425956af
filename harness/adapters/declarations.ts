import { GateError } from '../core/errors.ts'
import { isObject, type JsonObject } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { preview } from '../evidence/text.ts'
import { geminiParametersOf } from '../core/gemini-schema.ts'
import { isTooDeep, maxDepth } from './limits.ts'

export const maxSkills = 10_000

/** A timer that is set for longer fires at once. */
const longestTimerMs = 2 ** 31 - 1

export const schemaKeys = [
  'inputSchema',
  'input_schema',
  'parameters',
  'parametersJsonSchema',
  'parameters_json_schema',
]

/** Chat Completions nests the declaration under `function`; our own keys may sit at either level. */
function fieldsOf(declaration: unknown): JsonObject {
  if (!isObject(declaration)) return {}
  return { ...declaration, ...(isObject(declaration.function) ? declaration.function : {}) }
}

/** The name and version that a library states. `version: 2` is a number, in YAML and in code. */
export function identityOf(stated: unknown): { name?: string; version?: string } {
  const { name, version } = isObject(stated) ? stated : {}
  return {
    name: typeof name === 'string' ? name : undefined,
    version: typeof version === 'string' || typeof version === 'number' ? String(version) : undefined,
  }
}

export function nameOf(declaration: unknown): unknown {
  return fieldsOf(declaration).name
}

/** The input schema, under whichever key a provider gives it. */
export function declaredSchemaOf(declaration: unknown): unknown {
  const fields = fieldsOf(declaration)
  return schemaKeys.map((key) => fields[key]).find((schema) => schema != null)
}

function readDeclaration(declaration: unknown, index: number): Skill {
  const fields = fieldsOf(declaration)
  if (!isObject(declaration) || typeof fields.name !== 'string') {
    throw new GateError(`Declaration ${index + 1} has no name: ${preview(declaration, 200)}`)
  }
  const timeoutMs = fields.timeoutMs
  return {
    name: fields.name,
    description: typeof fields.description === 'string' ? fields.description : '',
    // OpenAI lets a function with no arguments leave `parameters` out.
    inputSchema: geminiParametersOf(declaration) ??
      declaredSchemaOf(declaration) ?? { type: 'object', properties: {} },
    outputSchema: fields.outputSchema ?? fields.output_schema ?? undefined,
    annotations: isObject(fields.annotations) ? fields.annotations : {},
    examples: [fields.input_examples, fields.examples].filter(Array.isArray).flat(),
    timeoutMs:
      typeof timeoutMs === 'number' && timeoutMs > 0 ? Math.min(timeoutMs, longestTimerMs) : undefined,
    disabled: fields.disabled === true || fields.enabled === false,
    declaration,
  }
}

/**
 * A tool that its provider declares or runs: OpenAI's `{ type: 'web_search' }`, Anthropic's dated types and Gemini's
 * `{ googleSearch: {} }`. OpenAI's custom tools take free text in place of arguments, so they are no skills either.
 */
function isProvidersOwn(item: unknown): boolean {
  if (!isObject(item) || item.function != null) return false
  const { type, name } = item
  const hasSchema = declaredSchemaOf(item) !== undefined
  if (typeof type === 'string')
    return name == null ? type !== 'function' : !hasSchema && /^custom$|_\d{8}$/.test(type)
  const members = Object.values(item).filter((member) => member !== null)
  return (
    !hasSchema && members.length > 0 && members.every((member) => typeof member === 'object') && name == null
  )
}

/** The functions in a provider's list of tools. Gemini groups them, and OpenAI may, in namespaces. */
export function functionsIn(tools: readonly unknown[]): unknown[] {
  return tools
    .flatMap((item) => {
      if (!isObject(item)) return [item]
      if (item.type === 'namespace' && Array.isArray(item.tools))
        return item.tools.map((tool) => (isObject(tool) ? { ...tool, namespace: item.name } : tool))
      return item.functionDeclarations ?? item.function_declarations ?? [item]
    })
    .filter((item) => !isProvidersOwn(item))
}

/** Namespaces may share a name, which then needs its namespace to tell it apart. */
function qualified(skills: Skill[]): Skill[] {
  const namespaced = skills.filter(({ declaration }) => typeof declaration.namespace === 'string')
  const isShared = ({ name, declaration }: Skill): boolean =>
    skills.some((other) => other.name === name && other.declaration.namespace !== declaration.namespace)
  for (const skill of namespaced.filter(isShared)) skill.name = `${skill.declaration.namespace}.${skill.name}`
  return skills
}

/** Skills from declarations in OpenAI's, Anthropic's, Gemini's, MCP's or the bare shape. */
export function readDeclarations(declarations: unknown): Skill[] {
  if (isTooDeep(declarations))
    throw new GateError(`The declarations nest deeper than the limit of ${maxDepth} levels.`)
  if (!Array.isArray(declarations))
    throw new GateError(`Expected a list of declarations, but got ${preview(declarations, 200)}.`)
  const all = functionsIn(declarations)
  if (all.length > maxSkills)
    throw new GateError(`The library declares more skills than the limit of ${maxSkills}.`)
  return qualified(all.map(readDeclaration))
}
