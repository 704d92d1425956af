import { distance } from 'fastest-levenshtein'
import { GateError } from '../core/errors.ts'
import type { Library } from '../core/library.ts'
import { mayWrite } from '../core/skill.ts'
import { globMatcher } from '../evidence/globs.ts'

const lettersOf = (name: string): string => name.toLowerCase().replace(/[-_.]/g, '')

/** Whether a glob that misses the name differs from one that fits by style, by one letter, or by being a list. */
function nearlyFits(glob: string, name: string): boolean {
  const letters = lettersOf(name)
  return glob
    .split(/[\s,]+/)
    .map(lettersOf)
    .some((meant) => globMatcher([meant])(letters) || (meant.length > 4 && distance(meant, letters) <= 1))
}

/** A slip in `skip` would let the very skill be called that the user fears, so it stops the run before any call. */
export function refuseMisspeltSkips(skip: readonly string[], { skills, callable }: Library): void {
  for (const glob of skip) {
    const matches = globMatcher([glob])
    if (skills.some(({ name }) => matches(name))) continue
    const meant = callable.find((skill) => mayWrite(skill) && nearlyFits(glob, skill.name))
    if (meant)
      throw new GateError(
        `"${glob}" in "skip" names no skill, and ${meant.name} would be called. Correct it, or remove it.`,
      )
  }
}
