import type { Settings } from '../core/settings/index.ts'
import type { Skill } from '../core/skill.ts'
import { globMatcher } from '../evidence/globs.ts'
import { entryOf } from './configured.ts'

/** Tells whether a skill is among the `skills` of this platform. */
export function servedBy(platform: string, settings: Settings): (skill: Skill) => boolean {
  const globs = entryOf(platform, settings)?.skills
  const matches = globs && globMatcher(globs)
  return ({ name }) => matches?.(name) ?? true
}
