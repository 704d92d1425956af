import type { Outcome } from '../core/call.ts'

export type Lost = Extract<Outcome, { kind: 'crashed' }>

export const maxAnswerBytes = 32 * 1024 * 1024
/** Well under the depth at which `JSON.stringify` and our own walks run out of stack. */
export const maxDepth = 1000

export const oversizedAnswer: Lost = {
  kind: 'crashed',
  text: `The library sent an answer larger than skillgate's limit of ${maxAnswerBytes / 1024 / 1024} MB.`,
  oversized: true,
}

export const tooDeepAnswer: Lost = {
  ...oversizedAnswer,
  text: `The library sent an answer that nests deeper than skillgate's limit of ${maxDepth} levels.`,
}

export function isTooDeep(value: unknown, room = maxDepth): boolean {
  if (typeof value !== 'object' || value === null) return false
  return room === 0 || Object.values(value).some((inner) => isTooDeep(inner, room - 1))
}
