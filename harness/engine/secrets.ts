import { unescape } from 'node:querystring'
import type { Secrets } from '../core/suite.ts'
import { wordsOf } from '../evidence/text.ts'

const minimumLength = 8
const secretWord =
  /(?:key|token|secret|password|passwd|passphrase|credential)s?$|^(?:pass|pwd|pat|auth|authorization|cookie|signature|dsn|bearer)$/
/** `KEY_FILE` and `AUTH_URL` name a place, and `PUBLIC_KEY` is meant to be seen. */
const openWord = /^(?:file|path|dir|folder|url|uri|endpoint|host|name|mode|type|method|prefix|header|public)$/

const placeholder = /\{scratch\}|^\{[\w:-]+\}$/

function looksSecret(name: string): boolean {
  const words = wordsOf(name)
  return (
    words.some((word) => secretWord.test(word)) &&
    !openWord.test(words.at(-1) ?? '') &&
    !words.includes('public')
  )
}

/** The value alone, and the part that it decides at each of its three alignments, as after `user:` in Basic auth. */
function base64Forms(value: string): string[] {
  const bits = Buffer.byteLength(value) * 8
  const inside = [0, 1, 2].map((offset) =>
    Buffer.from(' '.repeat(offset) + value)
      .toString('base64')
      .slice(Math.ceil((offset * 8) / 6), Math.floor((offset * 8 + bits) / 6)),
  )
  return [Buffer.from(value).toString('base64').replace(/=+$/, ''), ...inside]
}

/** The secrets of a run, in each form in which a library may hand one back. */
export class SecretStore implements Secrets {
  readonly #names = new Map<string, string>()
  #longestFirst: [form: string, name: string][] = []

  add(name: string, value: string): void {
    if (value.length < minimumLength) return
    const written = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]
    for (const form of [...written, ...base64Forms(value)]) this.#names.set(form, name)
    this.#longestFirst = [...this.#names].sort(([a], [b]) => b.length - a.length)
  }

  /** Adds the values of secret-looking variables or headers, and the secrets inside any URL. */
  addFrom(values: Record<string, unknown>): void {
    for (const [name, value] of Object.entries(values)) {
      if (typeof value !== 'string' || placeholder.test(value)) continue
      if (looksSecret(name)) this.add(name, value.replace(/^(?:Bearer|Basic|Token|Bot) +/i, ''))
      if (/^cookie$/i.test(name)) this.#addCookies(name, value)
      const url = URL.parse(value)
      if (!url) continue
      for (const password of [url.password, unescape(url.password)]) this.add(name, password)
      for (const [key, item] of url.searchParams) if (looksSecret(key)) this.add(name, item)
    }
  }

  #addCookies(header: string, cookies: string): void {
    for (const [, name = '', value = ''] of cookies.matchAll(/([^\s;=]+)=([^;]*)/g))
      if (looksSecret(name) || /sess|sid|jwt/i.test(name)) this.add(header, value)
  }

  /** Adds those in a command: `--api-key VALUE`, `--token=VALUE`, `TOKEN=VALUE` and `Authorization: VALUE`. */
  addFromCommand(words: readonly unknown[]): void {
    for (const [at, word] of words.entries()) {
      this.addFrom({ command: word })
      const flag = /^--?(?!-?(?:no|disable|skip)-)([\w-]+)$/.exec(String(word))?.[1]
      if (flag && !String(words[at + 1]).startsWith('--')) this.addFrom({ [flag]: words[at + 1] })
      const [, outer, rest = ''] = /^-*([\w-]+)(?:=|: *)(.*)$/s.exec(String(word)) ?? []
      if (!outer) continue
      this.addFrom({ [outer]: rest })
      // As in `--env=TOKEN=VALUE`.
      if (String(word).startsWith('-')) this.addFromCommand([rest])
    }
  }

  /** Answers are masked as they arrive, so a mask counts as the secret that it stands for. */
  find(text: string): string | undefined {
    return this.#longestFirst.find(([form, name]) => text.includes(form) || text.includes(maskOf(name)))?.[1]
  }

  mask = (text: string): string =>
    this.#longestFirst.reduce((masked, [form, name]) => masked.replaceAll(form, () => maskOf(name)), text)

  get isEmpty(): boolean {
    return this.#longestFirst.length === 0
  }
}

function maskOf(name: string): string {
  return `[secret ${name}]`
}

export function holdsMask(text: string): boolean {
  return /\[secret [^\]]+\]/.test(text)
}
