import picomatch from 'picomatch'
import type { Settings } from '../core/settings/index.ts'
import type { Skill } from '../core/skill.ts'
import { entryOf } from './configured.ts'

/** Tells whether a skill is among the `skills` of this platform. */
export function servedBy(platform: string, settings: Settings): (skill: Skill) => boolean {
  const globs = entryOf(platform, settings)?.skills
  const matches = globs && picomatch(globs, { dot: true, bash: true })
  return ({ name }) => matches?.(name) ?? true
}
