import { nounsOf, parseKey } from '../../inference/names.ts'
import type { Token } from '../types.ts'

/** Remembers which call made each id and name, so that one which a listing shows can be made again. */
export class Provenance {
  readonly #first = new Map<string, Token[]>()

  /** Takes the tokens of a call that makes something. */
  note(tokens: readonly Token[]): void {
    for (const token of tokens) {
      const value = String(token.value)
      const known = this.#first.get(value) ?? []
      const isNew =
        value.length > 3 ? known.length === 0 : !known.some((one) => one.entry?.skill === token.entry?.skill)
      if (isNew && !token.inherits) this.#first.set(value, [...known, token])
    }
  }

  /** The token as its maker showed it. A small number is the same thing only under a like name. */
  trace(token: Token): Token {
    // A read has done nothing to what it was given, so what goes on from there need not repeat it.
    if (token.inherits && token.entry?.isRead) return { ...token.inherits, key: token.key }
    const value = String(token.value)
    const nouns = [...nounsOf({ name: token.entry?.skill ?? '' }), ...parseKey(token.key).nouns]
    const isSame = ({ key, entry }: Token): boolean =>
      value.length > 3 ||
      (parseKey(key).head === parseKey(token.key).head &&
        nounsOf({ name: entry!.skill }).some((noun) => nouns.includes(noun)))
    const made = token.origin === 'answer' ? this.#first.get(value)?.find(isSame) : undefined
    return made ? { ...made, key: token.key } : token
  }
}
