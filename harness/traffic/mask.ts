import { isUtf8 } from 'node:buffer'
import { forEachLeaf, mapStrings, parseJson } from '../core/json.ts'
import { escapeRegExp } from '../evidence/text.ts'
import { bodyOf, isCredentialName, splitUrl } from '../http/requests.ts'
import { type Entry, maskInTraffic } from './archive.ts'

/** A shorter value, masked wherever it stands, would blot out ordinary text. */
const shortestCredential = 8

/** Browsers store some text in base64, where no search would find a secret. */
function decoded(entry: Entry): Entry {
  const { encoding, text, mimeType } = entry.response.content
  const bytes = Buffer.from(text, 'base64')
  if (encoding !== 'base64' || !isUtf8(bytes)) return entry
  return { ...entry, response: { ...entry.response, content: { mimeType, text: bytes.toString() } } }
}

/** The values that travel under a credential's name, such as a token that the upstream has just issued. */
function credentialsIn({ request, response }: Entry): string[] {
  const found: string[] = []
  const note = (name: unknown, value: unknown): void => {
    if (typeof value === 'string' && isCredentialName(String(name))) found.push(value)
  }
  for (const { name, value } of [...request.headers, ...response.headers]) {
    const cookies = /^set-/i.test(name) ? value.split(';', 1) : value.split(';')
    const values = /cookie$/i.test(name)
      ? cookies.map((one) => one.replace(/^[^=]*=/, ''))
      : [value.replace(/^\w+ /, '')]
    for (const one of values) note(name, one)
  }
  for (const [name, value] of new URLSearchParams(splitUrl(request.url).query)) note(name, value)
  for (const { mimeType = '', text = '' } of [
    request.postData ?? { mimeType: '', text: '' },
    response.content,
  ])
    forEachLeaf(bodyOf({ headers: { 'content-type': mimeType }, body: text }), (value, path) =>
      note(
        path.findLast((step) => typeof step === 'string'),
        value,
      ),
    )
  return found
}

/** Masks by name, which also finds a credential that is too short to search for. */
function withNamesMasked(text: string): string {
  return parseJson(text) === undefined
    ? text.replace(/(?<=^|[?&])([^=&?\s]{1,80})=[^&\s]+/g, (pair, name: string) =>
        isCredentialName(name) ? `${name}=${maskInTraffic}` : pair,
      )
    : text.replace(/"((?:[^"\\]|\\.)*)"(\s*:\s*"(?:[^"\\]|\\.)*")?/g, (pair, name: string, value?: string) =>
        value && isCredentialName(name) ? `"${name}":"${maskInTraffic}"` : pair,
      )
}

/** `maskSecrets` writes `[secret NAME]` for those that the run knows. */
export function maskEntries(given: readonly Entry[], maskSecrets: (text: string) => string): Entry[] {
  const entries = given.map(decoded)
  const forms = entries
    .flatMap(credentialsIn)
    .filter((value) => value.length >= shortestCredential)
    .flatMap((value) => [value, encodeURIComponent(value.toWellFormed()), JSON.stringify(value).slice(1, -1)])
  const longestFirst = [...new Set(forms)].sort((a, b) => b.length - a.length)
  const anyForm = new RegExp(longestFirst.map(escapeRegExp).join('|') || '(?!)', 'g')
  const mask = (text: string): string =>
    maskSecrets(withNamesMasked(text).replace(anyForm, maskInTraffic)).replace(
      /\[secret [^\]]*\]/g,
      maskInTraffic,
    )
  const maskHeaders = (headers: Entry['request']['headers']): typeof headers =>
    headers.map(({ name, value }) => ({
      name,
      // A cookie keeps its name, so that a client still stores it.
      value: !isCredentialName(name)
        ? mask(value)
        : /^set-cookie$/i.test(name)
          ? `${value.split('=')[0]}=${maskInTraffic}; Path=/`
          : maskInTraffic,
    }))
  return entries.map(({ request, response }) => ({
    request: {
      ...mapStrings({ ...request, url: request.url.replace(/(?<=^\w+:\/\/)[^/]*@/, '') }, mask),
      headers: maskHeaders(request.headers),
    },
    response: {
      ...response,
      headers: maskHeaders(response.headers),
      content: response.content.encoding ? response.content : mapStrings(response.content, mask),
    },
  }))
}
