import { unescape } from 'node:querystring'
import type { OutboundRequest } from '../core/instruments.ts'
import { forEachLeaf, type JsonObject, parseJson, placeOf } from '../core/json.ts'
import { escapeRegExp } from '../evidence/text.ts'
import { isLoopback } from '../system/hosts.ts'

type Message = Pick<OutboundRequest, 'method' | 'url' | 'headers' | 'body'>

/** A request as data that can be stored and compared. */
export interface DescribedRequest {
  method: string
  /** Without its query. A port on loopback differs from run to run, and is left out. */
  url: string
  query?: JsonObject
  headers?: Record<string, string>
  body?: unknown
}

/** One value that a request carries, decoded. */
export interface Leaf {
  part: 'method' | 'host' | 'path' | 'query' | 'header' | 'body'
  /** `path.2`, `query.limit`, `body.tags[]` */
  place: string
  value: unknown
}

/** Set by the HTTP client or a tracer, not by the skill. */
const transportHeader =
  /^(?:host|connection|keep-alive|content-length|transfer-encoding|accept-(?:encoding|language)|user-agent|date|expect|sec-.*|proxy-.*|trace(?:parent|state)|baggage|x-stainless-.*)$/

/** Whether a header or parameter carries a credential. A page's token and an idempotency key do not. */
export function isCredentialName(name: string): boolean {
  return /^(?:.*authorization|(?:set-)?cookie|token|.*(?:api|access|auth|private|secret|refresh|session|security|subscription|id)[-_]?(?:key|token)|.*(?:secret|password|signature))$/i.test(
    name,
  )
}

export const tokenEndpoint = String.raw`[^/]*//[^/]*(?:/.*)?(?:/oauth2?[/.]|/(?:\w+_|get|access)?token(?:/internal|\.json)?/?$)`

export function isTokenEndpoint({ url }: Pick<Message, 'url'>): boolean {
  return new RegExp(`^${tokenEndpoint}`, 'i').test(url.replace(/\?.*/, ''))
}

/** A request that changes something, as far as its method and body show. */
export function isWrite({ method, body }: Pick<Message, 'method' | 'body'>): boolean {
  return !['GET', 'HEAD', 'OPTIONS'].includes(method) && !/"query":\s*"(?:\s|\\n)*(?:query\b|\{)/.test(body)
}

/** The parts of a URL as they were sent. A parser would resolve `..` and so hide it. */
export function splitUrl(url: string): { origin: string; path: string; query: string } {
  const [, origin = '', path = '', query = ''] = /^(\w+:\/\/[^/?]*)([^?]*)\??(.*)$/s.exec(url) ?? []
  return { origin, path, query }
}

export function hostOf({ url }: Pick<Message, 'url'>): string {
  return URL.parse(splitUrl(url).origin)?.hostname ?? ''
}

export function fieldsOf(pairs: Iterable<[string, string]>): JsonObject {
  const fields = new Map<string, string[]>()
  for (const [name, value] of pairs) {
    if (!fields.has(name)) fields.set(name, [])
    fields.get(name)!.push(value)
  }
  return Object.fromEntries(
    [...fields].map(([name, values]) => [name, values.length > 1 ? values : values[0]]),
  )
}

/** JSON, a form or a multipart form as data, and anything else as text. */
export function bodyOf({ headers, body }: Pick<Message, 'headers' | 'body'>): unknown {
  if (body === '') return undefined
  const type = headers['content-type'] ?? ''
  const boundary = /boundary="?([^";]+)/i.exec(type)?.[1]
  if (boundary) {
    const parts = body.split(`--${boundary}`).slice(1, -1)
    return fieldsOf(
      parts.flatMap((part): [string, string][] => {
        const name = /\bname="([^"]*)"/.exec(part)?.[1] ?? ''
        const file = /\bfilename="([^"]*)"/.exec(part)?.[1]
        const content: [string, string] = [name, part.slice(part.indexOf('\r\n\r\n') + 4, -2)]
        return file === undefined ? [content] : [content, [`${name}.filename`, file]]
      }),
    )
  }
  // Python's urllib calls every body a form.
  return parseJson(body) ?? (type.includes('urlencoded') ? fieldsOf(new URLSearchParams(body)) : body)
}

export function describeRequest(request: Message): DescribedRequest {
  const { origin, path, query } = splitUrl(request.url)
  const hidden = <Value>(entries: [string, Value][]): Record<string, Value | string> | undefined =>
    entries.length === 0
      ? undefined
      : Object.fromEntries(
          entries.map(([name, value]) => [name, isCredentialName(name) ? '[credential]' : value]),
        )
  const headers = Object.entries(request.headers)
    .filter(([name]) => !transportHeader.test(name))
    .map(([name, value]): [string, string] => [name, value.replace(/; *boundary=.*/i, '')])
  const server = isLoopback(hostOf(request))
    ? origin.replace(/:\d+$/, '')
    : origin.replace(/:(?:80|443)$/, '')
  const parts = {
    query: hidden(Object.entries(fieldsOf(new URLSearchParams(query)))),
    headers: hidden(headers.sort(([a], [b]) => (a < b ? -1 : 1))),
    body: bodyOf(request),
  }
  const given = Object.entries(parts).filter(([, value]) => value !== undefined)
  return { method: request.method, url: server + path, ...Object.fromEntries(given) }
}

export function leavesOf(request: Message): Leaf[] {
  const { origin, path, query } = splitUrl(request.url)
  const segments = path.split('/').slice(1)
  const leaves: Leaf[] = [
    { part: 'method', place: 'method', value: request.method },
    { part: 'host', place: 'host', value: origin },
    ...segments.map((segment, at): Leaf => ({ part: 'path', place: `path.${at}`, value: unescape(segment) })),
  ]
  for (const [name, value] of new URLSearchParams(query))
    leaves.push({ part: 'query', place: `query.${name}`, value })
  for (const [name, value] of Object.entries(request.headers))
    if (!transportHeader.test(name))
      leaves.push({ part: 'header', place: `header.${name}`, value: value.replace(/; *boundary=.*/i, '') })
  forEachLeaf(bodyOf(request), (value, at) => {
    if (value !== undefined) leaves.push({ part: 'body', place: placeOf(['body', ...at]), value })
  })
  return leaves
}

/** Whether a leaf is this value, or has it as a word, in any letter case. */
export function holdsValue(leaf: Leaf, value: unknown): boolean {
  const text = escapeRegExp(String(value))
  const source = String(value).length > 5 ? text : `(?<![a-z\\d])${text}(?![a-z\\d])`
  return value !== '' && leaf.part !== 'method' && new RegExp(source, 'i').test(String(leaf.value))
}

/** `GET https://api.example.com/pets?limit=2 {"a":1}`, for a message. */
export function requestLine({ method, url, body }: Message): string {
  return `${method} ${url} ${body}`.trimEnd()
}
