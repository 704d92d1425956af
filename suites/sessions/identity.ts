import type { Path } from '../../harness/core/json.ts'

/** What is put into a user's text to make it their own. It has no digit, so that no flow reads it as a number. */
export const userMarks = /zqu[a-z]{5}/gi

export function userMark(serial: number): string {
  const letters = (serial % 26 ** 5).toString(26).padStart(5, '0')
  return `zqu${letters.replace(/./g, (digit) => String.fromCharCode(97 + parseInt(digit, 26)))}`
}

export const sessionPath = (session: string): Path => session.split('.')
