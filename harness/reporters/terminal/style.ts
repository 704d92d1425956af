import colours from 'picocolors'
import { printable } from '../../evidence/text.ts'

const { NO_COLOR, FORCE_COLOR, TERM } = process.env

// picocolors would also colour a pipe whenever CI is set.
export const paint = colours.createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(process.stdout.isTTY) && TERM !== 'dumb'),
)

/** A library's text, with its further lines starting at `column`. */
export function hanging(text: string, column: number): string {
  return printable(text.trimEnd()).replaceAll('\n', `\n${' '.repeat(column)}`)
}
