import { existsSync } from 'node:fs'
import { findStackTrace } from '../raw-errors.ts'
import type { Check } from './types.ts'

/** A trace in a result is data, unless it points into a file that is really there. */
function isLive(frame: string): boolean {
  const file = /\/[^\s"():\\]+\.\w+/.exec(frame)?.[0]
  return file !== undefined && existsSync(file)
}

export const stackTraces: Check = (_, outcome, { wasSent, reportsOnErrors }) => {
  const failure = { code: 'stack-trace', signature: '', place: '' } as const
  if (outcome.kind !== 'ok') {
    const frame = findStackTrace(outcome.text)
    return frame && !wasSent(frame) ? { ...failure, what: 'refused with a stack trace' } : undefined
  }
  if (reportsOnErrors || !/ at |Traceback/.test(outcome.text.slice(0, 2000))) return undefined
  const frame = findStackTrace(outcome.text.replace('Traceback (most recent call last)', ''))
  return frame && isLive(frame) && !wasSent(frame)
    ? { ...failure, what: 'answered with a stack trace of its own code' }
    : undefined
}
