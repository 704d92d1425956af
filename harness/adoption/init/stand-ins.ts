import { wordsOf } from '../../evidence/text.ts'
import { asksForVariable } from '../../lexicon/messages.ts'
import { inValue } from '../../secrets/in-values.ts'

export const standInUrl = 'https://api.example.com'

const standIns: [lastWord: RegExp, value: string][] = [
  [/^(?:dir|dirs|directory|directories|folder|root|home|workspace|repo|repository|vault)$/, '{scratch}'],
  [/^(?:file|db|database)$/, '{scratch}/data'],
  [/^paths?$/, '{scratch}'],
  [/^(?:url|uri|endpoint|base)$/, standInUrl],
  [/^(?:host|hostname|domain)$/, 'api.example.com'],
  [/^e?mail$/, 'user@example.com'],
  [/^port$/, '{port:server}'],
]

/** A value that lets a server start, and opens nothing real. */
export function standInFor(name: string): string {
  const words = wordsOf(name)
  const last =
    words.at(-1) === 'path' && /^(?:file|db|database)$/.test(words.at(-2) ?? '') ? 'file' : words.at(-1)
  return standIns.find(([word]) => word.test(last ?? ''))?.[1] ?? 'stand-in-not-a-real-value'
}

/** A value from a project's file, unless it is a credential or is left for the reader to fill in. */
export function valueFor(name: string, written: unknown): string {
  const value = String(written ?? '').replace(/\$\{\w+:-([^}]*)\}/g, '$1')
  const scheme = /^((?!https?:)[a-z][\w+]+):\/\//.exec(value)?.[1]
  if (scheme?.startsWith('sqlite')) return `${scheme}:///{scratch}/data.db`
  if (scheme) return `${scheme}://user@db.example.com/data`
  const isBlank = /^$|[$<]|^\{|\.\.\.|your|xxx/i.test(value)
  if (/^[~/]|path\/to|^[A-Z]:\\/.test(value))
    return /\.\w{1,7}$/.test(value) ? `{scratch}/data${value.slice(value.lastIndexOf('.'))}` : '{scratch}'
  return isBlank || !inValue(name, value).next().done ? standInFor(name) : value
}

/** The variables that a server which would not start complains of. */
export function variablesAskedFor(failure: string): string[] {
  const complaints = failure.split('\n').filter((line) => asksForVariable.test(line))
  const names = complaints.join('\n').match(/\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b/g) ?? []
  return [...new Set(names)].filter((name) => !/^(?:ERR|NODE|SKILLGATE|MODULE)_/.test(name))
}
