import { escapeRegExp } from '../evidence/text.ts'
import { bareHost } from '../system/hosts.ts'

/** A regular expression's source, in which `*` stands for any text. */
export function globSource(glob: string): string {
  return glob.split('*').map(escapeRegExp).join('.*')
}

/** Matches the whole of any of the sources, and nothing when there is none. */
export function anyOf(sources: readonly string[]): string {
  return sources.length === 0 ? '(?!)' : `^(?:${sources.join('|')})$`
}

/** The host and port of `api.example.com`, `*.example.com:8443`, `::1` or a URL, which may hold wildcards. */
export function splitOrigin(text: string): { host: string; port?: string } {
  const authority = text.trim().replace(/^[^/]*\/\/|[/?#].*$/g, '')
  const [, host = authority, port] = /^(\[.*\]|[^:]*):(\d+|\*)$/.exec(authority) ?? []
  return { host: bareHost(host), port }
}
