import type { Library } from '../core/library.ts'
import { mayWrite } from '../core/skill.ts'
import { didYouMean } from '../evidence/did-you-mean.ts'
import { globMatcher } from '../evidence/globs.ts'
import type { RunState } from './run-state.ts'
import type { Session } from './session.ts'

/** A misspelt glob silently allows or skips nothing. */
export function idleGlobNotes({ settings }: RunState, { skills }: Library): string[] {
  const names = skills.map(({ name }) => name)
  return (['allow', 'readOnly', 'skip'] as const).flatMap((key) =>
    settings[key]
      .filter((glob) => !names.some(globMatcher([glob])))
      .map((glob) => `"${glob}" in "${key}" names no skill.${didYouMean(glob, names)}`),
  )
}

/** What it meant for this instance of the library that it could not be contained, if it could not. */
export function containmentNotes(
  { settings }: RunState,
  { sandbox, library, instruments }: Session,
): string[] {
  if (!sandbox.lack || !library.wasCalled) return []
  const keptWritersBack = library.callable.some(mayWrite) && !settings.disposable.includes('*')
  return [
    keptWritersBack && `Skills that may write got only your cases, since ${sandbox.lack}.`,
    !instruments.attached() &&
      'The network guard was not enforced: without containment, it reaches only Node and Python processes that skillgate starts. Calls may have reached outside hosts.',
  ].filter((note) => note !== false)
}
