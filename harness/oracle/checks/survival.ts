import { templateOf } from '../../evidence/text.ts'
import { fatalLine, ownExit } from '../../lexicon/runtimes.ts'
import type { Check } from './types.ts'

/** The line of a dying process's output that names the error. */
export function causeOfCrash(text: string): string {
  const ending = text.split('\n')[0]!.replace(/:$/, '.')
  // No runtime ends an uncaught error with these codes, so an error in the output is an old line of its log.
  const isOwnExit = ownExit.test(ending)
  return templateOf((isOwnExit ? undefined : fatalLine.exec(text)?.[0]) ?? ending)
}

export const survival: Check = (_, outcome) => {
  if (outcome.kind === 'timed-out') return { code: 'hang', signature: '', what: 'never answered' }
  if (outcome.kind !== 'crashed') return undefined
  if (outcome.oversized)
    return { code: 'oversized-result', signature: '', place: '', what: 'sent more than skillgate reads' }
  return { code: 'crash', signature: causeOfCrash(outcome.text), what: 'brought the library down' }
}
