import type { Secrets } from '../core/suite.ts'
import { escapeRegExp } from '../evidence/text.ts'
import { findShaped, isOpaque } from '../secrets/shapes.ts'

const minimumLength = 8
/** Shorter ones, and mere words or numbers, would blot out ordinary text. */
const shortPassword = /^(?=.*[a-z])(?=.*[\d!#$%&*])\S{6,}$/i
/** A piece of a secret that is this long is masked too. Any such piece holds a whole block. */
const minimumPiece = 12
const blockLength = 6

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

function formsOf(value: string): string[] {
  const written = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]
  return [...written, ...base64Forms(value)]
}

const longestFirst = (forms: Map<string, string>): [string, string][] =>
  [...forms].sort(([a], [b]) => b.length - a.length)

/** The secrets of a run, in each form in which a library may hand one back. */
export class SecretStore implements Secrets {
  readonly #secrets = new Map<string, string>()
  /** Every form that is masked: those of the secrets, and of values that only may be one. */
  readonly #masked = new Map<string, string>()
  readonly #pieceMaskers = new Map<string, (text: string) => string>()
  readonly #replacements = new Map<string, string>()
  #sorted: { secrets: [string, string][]; masked: [string, string][] } | undefined

  /** A credential: it is masked, and an answer that holds it is a leak. */
  add(name: string, value: string): void {
    if (value.length < minimumLength) return
    for (const form of formsOf(value)) this.#secrets.set(form, name)
    this.hide(name, value)
  }

  /** A value that may be a credential or a mere id: it is masked in what skillgate writes, and may be in answers. */
  hide(name: string, value: string): void {
    if (value.length < minimumLength && !shortPassword.test(value)) return
    for (const form of formsOf(value)) this.#masked.set(form, this.#secrets.get(form) ?? name)
    if (value.length > minimumPiece && isOpaque(value))
      this.#pieceMaskers.set(value, pieceMasker(value, maskOf(this.#secrets.get(value) ?? name)))
    this.#sorted = undefined
  }

  /** Wherever `text` is quoted whole, as a command is in an error, `shown` stands for it. */
  replace(text: string, shown: string): void {
    if (text !== shown) this.#replacements.set(text, shown)
  }

  knows(value: string): boolean {
    return this.#masked.has(value)
  }

  /** Answers are masked as they arrive, so a mask counts as the secret that it stands for. */
  find(text: string): string | undefined {
    return this.#forms.secrets.find(([form, name]) => text.includes(form) || text.includes(maskOf(name)))?.[1]
  }

  /** For an answer that a suite goes on to use: ids and tokens that the library issues must stay as they are. */
  maskCredentials = (text: string): string => maskForms(text, this.#forms.secrets)

  mask = (text: string): string => {
    let masked = text
    for (const [whole, shown] of this.#replacements) masked = masked.replaceAll(whole, () => shown)
    masked = maskForms(masked, this.#forms.masked)
    for (const { kind, value } of findShaped(masked)) masked = masked.replaceAll(value, maskOf(kind))
    for (const maskPieces of this.#pieceMaskers.values()) masked = maskPieces(masked)
    return masked
  }

  get isEmpty(): boolean {
    return this.#secrets.size === 0
  }

  get #forms(): { secrets: [string, string][]; masked: [string, string][] } {
    return (this.#sorted ??= { secrets: longestFirst(this.#secrets), masked: longestFirst(this.#masked) })
  }
}

/** Fuzzing cuts a case's token short or changes its letter case, and a library may quote only its start. */
function pieceMasker(value: string, mask: string): (text: string) => string {
  const lower = value.toLowerCase()
  const blocks = value.match(new RegExp(`.{${blockLength}}`, 'gs')) ?? []
  const anyBlock = new RegExp(blocks.map(escapeRegExp).join('|'), 'gi')
  return (text) => {
    let [masked, done] = ['', 0]
    const isPiece = (from: number, to: number): boolean => lower.includes(text.slice(from, to).toLowerCase())
    for (const { index } of text.matchAll(anyBlock)) {
      if (index < done) continue
      let [from, to] = [index, index + blockLength]
      while (to < text.length && isPiece(from, to + 1)) to++
      while (from > done && isPiece(from - 1, to)) from--
      if (to - from < minimumPiece || !isOpaque(text.slice(from, to))) continue
      masked += text.slice(done, from) + mask
      done = to
    }
    return masked + text.slice(done)
  }
}

function maskForms(text: string, forms: readonly [string, string][]): string {
  return forms.reduce((masked, [form, name]) => maskForm(masked, form, maskOf(name)), text)
}

/** A text that was shortened before it was masked may end, or start, in the middle of a secret. */
function maskForm(text: string, form: string, mask: string): string {
  let masked = text.replaceAll(form, () => mask)
  const mayBeCut =
    masked.includes(form.slice(0, minimumLength)) || masked.includes(form.slice(-minimumLength))
  for (let length = form.length - 1; mayBeCut && length >= minimumLength; length--) {
    const [head, tail] = [form.slice(0, length), form.slice(-length)]
    masked = masked.replaceAll(`${head}…`, () => `${mask}…`).replaceAll(`\n${tail}`, () => `\n${mask}`)
  }
  return masked
}

export function maskOf(name: string): string {
  return `[secret ${name}]`
}

export function holdsMask(text: string): boolean {
  return /\[secret [^\]]+\]/.test(text)
}
