import { unescape } from 'node:querystring'
import { isObject } from '../core/json.ts'
import type { Settings } from '../core/settings/index.ts'
import { wordsOf } from '../evidence/text.ts'
import { SecretStore } from './secrets.ts'

type Secret = [name: string, value: string]

const secretWord =
  /(?:key|token|secret|password|passwd|passphrase|credential)s?$|^(?:pass|pwd|pat|auth|authorization|cookie|signature|dsn|bearer)$/
/** `KEY_FILE` and `AUTH_URL` name a place, and `PUBLIC_KEY` is meant to be seen. */
const openWord = /^(?:file|path|dir|folder|url|uri|endpoint|host|name|mode|type|method|prefix|public)$/
const placeholder = /\{scratch\}|^\{[\w:-]+\}$/
const scheme = /^(?:Bearer|Basic|Token|Bot) +/i

/** `name=value`, `name: value`, `"name":"value"` and `--name value`, as in connection strings, JSON and shell lines. */
const namedParts =
  /(?<![\w-])(?=(?:--?(?!-?(?:no|disable|skip)-)([\w-]+) +(?!-)|-*([\w-]+)\\?["']?(?:=|: *))\\?["']?((?:Bearer |Basic |Token |Bot )?[^\s"'\\;,&]+))/gi
const credentialsAfterScheme = /\bBearer +([\w.~+/=-]+)/g
const urls = /\b[a-z][\w+.-]{0,30}:\/\/[^\s"']+/gi

function looksSecret(name: string, value: string): boolean {
  const words = wordsOf(name)
  const last = words.at(-1) ?? ''
  // `AUTH_HEADER` may hold a header's name or its value.
  const isOpen = openWord.test(last) || (last === 'header' && /^[a-z-]+$/i.test(value))
  return words.some((word) => secretWord.test(word)) && !isOpen && !words.includes('public')
}

function* inUrl(name: string, text: string): Generator<Secret> {
  const url = URL.parse(text)
  if (!url) return
  yield [name, url.password]
  yield [name, unescape(url.password)]
  for (const [key, item] of url.searchParams) if (looksSecret(key, item)) yield [name, item]
  // Whoever knows the last part of a webhook's address can post to it.
  const lastPart = url.pathname.split('/').at(-1) ?? ''
  if (/hook/i.test(name + url.href) && /^(?=.*\d)[\w-]{16,}$/.test(lastPart)) yield [name, lastPart]
}

function* inCookies(header: string, cookies: string): Generator<Secret> {
  for (const [, name = '', value = ''] of cookies.matchAll(/([^\s;=]+)=([^;]*)/g))
    if (looksSecret(name, value) || /sess|sid|jwt/i.test(name)) yield [header, value]
}

/** The value itself, if its name suggests a secret, and the secrets that lie inside it. */
function* inValue(name: string, value: string): Generator<Secret> {
  if (!placeholder.test(value) && looksSecret(name, value)) yield [name, value.replace(scheme, '')]
  if (/^cookie$/i.test(name)) yield* inCookies(name, value)
  for (const [, flag, key = flag ?? '', part = ''] of value.matchAll(namedParts)) {
    // A key that is a plain word, as in `sortKey=created_at`, names a field.
    const isFieldName = /key$/i.test(key) && !/\d/.test(part)
    const isSecret = looksSecret(key, part) && !isFieldName
    if (isSecret && !placeholder.test(part) && !part.startsWith('$')) yield [name, part.replace(scheme, '')]
  }
  for (const [, token = ''] of value.matchAll(credentialsAfterScheme)) yield [name, token]
  // A value that is one URL may hold a quote, at which the search inside text stops.
  for (const url of new Set([value, ...(value.match(urls) ?? [])])) yield* inUrl(name, url)
}

/** `--api-key VALUE`, `--token=VALUE`, `TOKEN=VALUE` and `Authorization: VALUE`. */
function* inCommand(words: readonly unknown[]): Generator<Secret> {
  for (const [at, word] of words.entries()) {
    if (typeof word !== 'string') continue
    yield* inValue('command', word)
    const flag = /^--?(?!-?(?:no|disable|skip)-)([\w-]+)$/.exec(word)?.[1]
    const next = words[at + 1]
    if (flag && typeof next === 'string' && !next.startsWith('--')) yield* inValue(flag, next)
    const [, name, rest = ''] = /^-*([\w-]+)(?:=|: *)(.*)$/s.exec(word) ?? []
    if (name) yield* inValue(name, rest)
    // As in `--env=TOKEN=VALUE`.
    if (name && word.startsWith('-')) yield* inCommand([rest])
  }
}

function* inConfig(part: unknown, key: string): Generator<Secret> {
  if (typeof part === 'string') yield* inValue(key, part)
  else if (Array.isArray(part) && typeof part[0] === 'string') yield* inCommand(part)
  else if (Array.isArray(part) || isObject(part))
    for (const [inner, value] of Object.entries(part)) yield* inConfig(value, inner)
}

/** The secrets in a config, checked or not: in variables, headers and commands, those of services and apps too. */
export function secretsOf(config: { [Key in keyof Settings]?: unknown }): SecretStore {
  const { env, headers, target, auth, services, platforms, rollback } = config
  const secrets = new SecretStore()
  const parts = { env, headers, 'target URL': target, auth, services, platforms, rollback }
  for (const [name, value] of inConfig(parts, '')) secrets.add(name, value)
  return secrets
}
