import { unescape } from 'node:querystring'
import { wordsOf } from '../evidence/text.ts'
import { sessionCookie, hintWord, keyOfAccess, credentialWord } from '../lexicon/machine/credentials.ts'
import { findShaped, isOneWord, isOpaque } from './shapes.ts'

/** A value to keep out of reports. One that is not `sure` may as well be an id, so it is no leak in an answer. */
export interface Found {
  name: string
  value: string
  sure: boolean
}

/** `KEY_FILE` and `AUTH_URL` name a place, and `PUBLIC_KEY` is meant to be seen. */
const openWord = /^(?:file|path|dir|folder|url|uri|endpoint|host|name|mode|type|method|prefix|public)$/
const placeholder = /\{scratch\}|^\{[\w:-]+\}$|^\$[A-Z{(]/
const scheme = /^(?:Bearer|Basic|Token|Bot) +/i

/** `name=value`, `name: value`, `"name":"value"` and `--name value`, as in connection strings, JSON and shell lines. */
const namedParts =
  /(?<![\w-])(?=(?:--?(?!-?(?:no|disable|skip)-)([\w-]+) +(?!-)|-*([\w-]+)\\?["']?(?: ?= ?|: *))\\?["']?((?:Bearer |Basic |Token |Bot )?[^\s"'\\;,&]+))/gi
const credentialsAfterScheme = /\bBearer +([\w.~+/=-]+)/g
/** As MySQL's and curl's clients take a password. */
const afterUser = /(?:^|\s)(?:-u|--user)[= ]?[^\s:]+(?::|\s(?:.{0,200}\s)?-p ?(?!\d+\b))([^\s"']+)/g
const urls = /\b[a-z][\w+.-]{0,30}:\/\/[^\s"']+/gi

/** Whether the name says that the value is a credential. `SORT_KEY` and `TOKEN_FIELD` say so only of a random one. */
export function namesSecret(name: string, value: string): boolean {
  const words = wordsOf(name)
  const last = words.at(-1) ?? ''
  // `AUTH_HEADER` may hold a header's name or its value.
  const isOpen = openWord.test(last) || (last === 'header' && /^[a-z-]+$/i.test(value))
  const isWorkingFolder = name === 'PWD' && value.startsWith('/')
  if (isOpen || isWorkingFolder || words.includes('public') || placeholder.test(value)) return false
  if (credentialWord.test(last) || keyOfAccess.test(words.join(' '))) return true
  const isRandom = isOpaque(value) || /^(?=.*\d{3})[^/\s]{12,}$|^sk[-_]/.test(value)
  return isRandom && words.some((word) => credentialWord.test(word) || hintWord.test(word))
}

/** An ordinary word gives a password away only where it stands as one. */
function* credential(name: string, written: string): Generator<Found> {
  const value = written.replace(scheme, '')
  if (value === '' || placeholder.test(value)) return
  const labelled = [name, 'password'].flatMap((label) =>
    ['=', ': ', '":"', '": "'].map((joint) => label + joint + value),
  )
  const isCommon = isOneWord(value) || value.length < 8
  for (const form of isCommon ? [`:${value}@`, ...labelled] : [value]) yield { name, value: form, sure: true }
  if (isCommon && !isOneWord(value)) yield { name, value, sure: false }
}

function* inUrl(name: string, text: string): Generator<Found> {
  const url = URL.parse(text)
  if (!url) return
  yield* credential(name, url.password)
  yield* credential(name, unescape(url.password))
  if (isOpaque(url.username)) yield { name, value: url.username, sure: url.password === '' }
  for (const [key, item] of url.searchParams) if (namesSecret(key, item)) yield* credential(name, item)
  // Whoever knows the last part of a webhook's address can post to it.
  const lastPart = url.pathname.split('/').at(-1) ?? ''
  if (/hook/i.test(name + url.href) && /^(?=.*\d)[\w-]{16,}$/.test(lastPart))
    yield* credential(name, lastPart)
}

function* inCookies(header: string, cookies: string): Generator<Found> {
  for (const [, name = '', value = ''] of cookies.matchAll(/([^\s;=]+)=([^;]*)/g))
    if (namesSecret(name, value) || sessionCookie.test(name)) yield* credential(header, value)
}

/** The parts of a text that are named as secrets, each under its own name. */
export function* namedIn(text: string): Generator<Found> {
  for (const [, flag, key = flag ?? '', part = ''] of text.matchAll(namedParts))
    if (namesSecret(key, part)) yield* credential(key, part)
}

/** The value itself, if its name or its shape says that it is a secret, and the secrets that lie inside it. */
export function* credentialsIn(name: string, value: string): Generator<Found> {
  if (namesSecret(name, value)) yield* credential(name, value)
  if (/^cookie$/i.test(name)) yield* inCookies(name, value)
  for (const found of namedIn(value)) yield { ...found, name }
  for (const pattern of [credentialsAfterScheme, afterUser])
    for (const [, part = ''] of value.matchAll(pattern)) yield* credential(name, part)
  for (const shaped of findShaped(value)) yield* credential(name, shaped.value)
  // A value that is one URL may hold a quote, at which the search inside text stops.
  for (const url of new Set([value, ...(value.match(urls) ?? [])])) yield* inUrl(name, url)
}

/** As `credentialsIn`, and whatever else in it looks random, paths aside. */
export function* inValue(name: string, value: string): Generator<Found> {
  yield* credentialsIn(name, value)
  for (const word of value.split(/[\s"',;]+/)) {
    if (/(?:^|=)(?:~|\.{0,2}|file:\/\/|sqlite:\/*)\/.*[/.]|\{scratch\}/.test(word)) continue
    const parts = word.includes('://')
      ? word.split(/[/?&=:@]/)
      : [word.replace(/^-*[\w-]+=(?=[^=])|^-[a-z]/, '')]
    for (const part of parts) if (isOpaque(part)) yield { name, value: part, sure: false }
  }
}
