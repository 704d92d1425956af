import colours from 'picocolors'
import { printable } from '../../evidence/text.ts'

const { NO_COLOR, FORCE_COLOR, TERM } = process.env

// picocolors would also colour a pipe whenever CI is set.
export const paint = colours.createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(process.stdout.isTTY) && TERM !== 'dumb'),
)

/** A library's text on one line. */
export function inline(text: string): string {
  return printable(text).replaceAll('\n', ' ')
}

/** A library's text, with its further lines starting at `column`. */
export function hanging(text: string, column: number): string {
  return printable(text.trimEnd()).replaceAll('\n', `\n${' '.repeat(column)}`)
}

export function seconds(milliseconds: number): string {
  return milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`
}

/** The first names of a long list. */
export function someOf(names: readonly string[], most = 8): string {
  return (
    names.slice(0, most).map(inline).join(', ') +
    (names.length > most ? ` and ${names.length - most} more` : '')
  )
}
