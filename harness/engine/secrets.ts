import type { Secrets } from '../core/suite.ts'

const minimumLength = 8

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

  /** Answers are masked as they arrive, so a mask counts as the secret that it stands for. */
  find(text: string): string | undefined {
    return this.#longestFirst.find(([form, name]) => text.includes(form) || text.includes(maskOf(name)))?.[1]
  }

  mask = (text: string): string =>
    this.#longestFirst.reduce((masked, [form, name]) => maskForm(masked, form, maskOf(name)), text)

  get isEmpty(): boolean {
    return this.#longestFirst.length === 0
  }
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

function maskOf(name: string): string {
  return `[secret ${name}]`
}

export function holdsMask(text: string): boolean {
  return /\[secret [^\]]+\]/.test(text)
}
