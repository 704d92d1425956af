import { printable } from '../evidence/text.ts'

/** A library's text on one line. */
export function inline(text: string): string {
  return printable(text).replaceAll('\n', ' ')
}

export function seconds(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`
}

/** The first names of a long list. */
export function someOf(names: readonly string[], most = 8): string {
  const rest = names.length > most ? ` and ${names.length - most} more` : ''
  return names.slice(0, most).map(inline).join(', ') + rest
}
