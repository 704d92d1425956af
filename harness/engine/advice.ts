import type { Library } from '../core/library.ts'
import { mayWrite } from '../core/skill.ts'
import { looksReadOnly } from '../inference/effects.ts'
import { didYouMean } from '../evidence/did-you-mean.ts'
import { shellWord } from '../evidence/text.ts'
import { globMatcher } from './policy.ts'
import type { RunState } from './run-state.ts'

/** A misspelt glob silently allows or skips nothing. */
export function idleGlobNotes({ settings }: RunState, { skills }: Library): string[] {
  const names = skills.map(({ name }) => name)
  return (['allow', 'readOnly', 'skip'] as const).flatMap((key) =>
    settings[key]
      .filter((glob) => !names.some(globMatcher([glob])))
      .map((glob) => `"${glob}" in "${key}" names no skill.${didYouMean(glob, names)}`),
  )
}

/** A skill that does not say that it only reads gets no id from existing data, which may be why it never succeeded. */
export function readOnlyNotes({ ledger }: RunState, { callable }: Library): string[] {
  const flags = callable
    .filter((skill) => mayWrite(skill) && looksReadOnly(skill))
    .filter(({ name }) => ledger.tallies.get(name)?.succeeded === 0 && !ledger.tallies.get(name)?.withheld)
    .map(({ name }) => `--read-only ${shellWord(name)}`)
  return flags.length > 0
    ? [
        `Some skills that never succeeded may need ids from existing data. If they change nothing, add: ${flags.slice(0, 25).join(' ')}`,
      ]
    : []
}
