import { stripVTControlCharacters } from 'node:util'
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

export const screenWidth = Math.max(80, process.stdout.columns || 160)

/** Chinese, Japanese and Korean letters and emoji take two columns. */
const wide =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60\p{Emoji_Presentation}]/gu

export function widthOf(text: string): number {
  return [...text].length + (text.match(wide)?.length ?? 0)
}

export function padded(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)))
}

/** Uncoloured text, in at most `width` columns. */
export function cut(text: string, width: number): string {
  if (widthOf(text.slice(0, 2 * width + 2)) <= width) return text
  let [kept, used] = ['', 1]
  for (const letter of text) {
    if ((used += widthOf(letter)) > width) break
    kept += letter
  }
  return `${kept}…`
}

/** How many rows of the screen the text fills. */
export function rowsOf(text: string): number {
  return stripVTControlCharacters(text)
    .split('\n')
    .reduce((rows, line) => rows + Math.max(1, Math.ceil(widthOf(line) / screenWidth)), 0)
}

/** At most `most` lines, of which the last may count the rest. */
export function firstOf(lines: readonly string[], most: number, indent = ''): string[] {
  if (lines.length <= most) return [...lines]
  return [...lines.slice(0, most - 1), paint.dim(`${indent}and ${lines.length - most + 1} more`)]
}
