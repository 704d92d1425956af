import type { Call } from '../core/call.ts'

/** No library declares it, so a call to it runs nothing. */
export const unknownCall: Call = { skill: 'skillgate_no_such_skill', args: {} }

/** Ordinary words, with no space at the end for a platform to trim. */
export function longText(length: number): string {
  return ''.padEnd(length, 'long text ').replace(/ $/, '.')
}
