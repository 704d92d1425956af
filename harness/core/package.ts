import type { Call } from './call.ts'
import type { Skill } from './skill.ts'

/** A part of a package as it was read, or why it could not be. */
export type Reading<Value> = { ok: true; value: Value } | { ok: false; reason: string }

export interface Manifest {
  name?: string
  version?: string
  /** From `agent_compatibility`, as written. */
  agents: string[]
  /** From `required_api_keys`: names of environment variables. */
  requiredKeys: string[]
  /** The manifest may give a skill's name alone, or its whole declaration. Unset when `tools` is unusable. */
  tools?: { name: string; inputSchema?: unknown }[]
  /** Keys that are missing or of the wrong type. */
  faults: { key: string; problem: string }[]
}

interface Place {
  /** Its path from the target, or its folder's name when it is the target. No other of its kind has it. */
  label: string
  folder: string
}

/** A folder with `manifest.json`, a tool file and a bridge file. */
export interface SkillPackage extends Place {
  kind: 'package'
  manifest: Reading<Manifest>
  skills: Reading<Skill[]>
  /** The platforms that it has a bridge for. */
  bridges: Reading<string[]>
}

/** A folder with `SKILL.md`. */
export interface SkillFolder extends Place {
  kind: 'instructions'
  file: string
}

/** What was read from one part of the target, for `contract` to judge. */
export type PackageAudit = SkillPackage | SkillFolder

/** A call that goes to a second instance of the skill's package, started without one of its required keys. */
export interface KeylessCall extends Call {
  kind: 'call'
  withoutKey: string
}
