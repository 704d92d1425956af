import type { JsonObject } from './json.ts'

/** MCP's hints about what a skill does. */
export interface Annotations {
  readOnlyHint?: boolean
  destructiveHint?: boolean
  idempotentHint?: boolean
  openWorldHint?: boolean
}

/** With what MCP takes a hint to be when it is left out. */
export const effectiveHints = (annotations: Annotations): Required<Annotations> => ({
  readOnlyHint: annotations.readOnlyHint ?? false,
  destructiveHint: annotations.destructiveHint ?? true,
  idempotentHint: annotations.idempotentHint ?? false,
  openWorldHint: annotations.openWorldHint ?? true,
})

export const effects = ['reads', 'creates', 'updates', 'appends', 'deletes'] as const

/** What a skill does to the library's data. */
export type Effect = (typeof effects)[number]

/** A declaration in one shape, whichever provider's shape it came in. */
export interface Skill {
  name: string
  description: string
  /** As declared, so it may be missing or no schema at all. */
  inputSchema: unknown
  outputSchema?: unknown
  annotations: Annotations
  /** The library's own, when the config's `readOnly` has added to them. */
  declaredAnnotations?: Annotations
  /** From the config. It says which checks apply, and grants no call. */
  effect?: Effect
  /** Whole sets of arguments that the declaration gives as examples. */
  examples: unknown[]
  /** The skill's own deadline, which takes the place of the run's. */
  timeoutMs?: number
  /** Declared, but switched off: a call must be refused. */
  disabled: boolean
  /** The package that declares it, when the target is a folder of packages. */
  package?: string
  declaration: JsonObject
}

/** Without the promise of `readOnlyHint`, a skill is taken to write. */
export function mayWrite(skill: Skill): boolean {
  return skill.annotations.readOnlyHint !== true
}
