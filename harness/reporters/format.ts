import { posix } from 'node:path'
import type { Location } from '../core/finding.ts'
import { printable } from '../evidence/text.ts'

/** A library's text on one line. */
export function inline(text: string): string {
  return printable(text).replaceAll('\n', ' ')
}

/** Of a program's last words: how it ended, and its last complaint. */
export function gistOf(lastWords: string): string {
  const [first = '', ...rest] = lastWords.split('\n').map((line) => line.trim())
  const complaint =
    rest.findLast((line) => /^(?:[\w.]*(?:Error|Exception)\b.*|panic):/.test(line)) ??
    (first.endsWith(':') && rest.findLast((line) => line !== '' && !line.startsWith('exit status')))
  return [first, complaint].filter(Boolean).join('\n')
}

export function seconds(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`
}

/** The first names of a long list. */
export function someOf(names: readonly string[], most = 8): string {
  const rest = names.length > most ? ` and ${names.length - most} more` : ''
  return names.slice(0, most).map(inline).join(', ') + rest
}

/** As many of the first names as fit in about `length` characters, and at least one. */
export function namesWithin(names: readonly string[], length: number): string {
  let used = 0
  const over = names.findIndex((name) => (used += name.length + 2) > length)
  return someOf(names, over < 0 ? names.length : Math.max(1, over))
}

/** "tools.py:12", which terminals and editors turn into a link. */
export function fileAndLine({ file, line }: Location): string {
  return `${file}:${line}`
}

/** The location from the top of the repository, if it is a file that the repository may hold. */
export function inRepository(location: Location | undefined, folder: string): Location | undefined {
  if (!location || posix.isAbsolute(location.file)) return undefined
  const file = posix.join(folder, location.file)
  return /^\.\.(?:\/|$)|(?:^|\/)(?:node_modules|site-packages)\//.test(file)
    ? undefined
    : { ...location, file }
}
