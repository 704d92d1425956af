import type { Path } from '../../../harness/core/json.ts'

export type TokenType =
  | 'open'
  | 'close'
  | 'colon'
  | 'comma'
  | 'key'
  | 'string'
  | 'number'
  | 'literal'
  | 'damage'

/** A piece of JSON text. One that has been damaged has the type `damage`, so that no other kind rewrites it. */
export interface Token {
  type: TokenType
  text: string
  /** The value that it is, names or delimits. */
  path: Path
}

/** A token with its index. */
export type Spot = Token & { at: number }

function append(tokens: Token[], value: unknown, path: Path): void {
  if (typeof value !== 'object' || value === null) {
    const type = typeof value === 'string' ? 'string' : typeof value === 'number' ? 'number' : 'literal'
    tokens.push({ type, text: JSON.stringify(value), path })
    return
  }
  const isList = Array.isArray(value)
  tokens.push({ type: 'open', text: isList ? '[' : '{', path })
  Object.entries(value).forEach(([key, item], index) => {
    const at = [...path, isList ? index : key]
    if (index > 0) tokens.push({ type: 'comma', text: ',', path })
    if (!isList)
      tokens.push(
        { type: 'key', text: JSON.stringify(key), path: at },
        { type: 'colon', text: ':', path: at },
      )
    append(tokens, item, at)
  })
  tokens.push({ type: 'close', text: isList ? ']' : '}', path })
}

export function tokensOf(value: unknown): Token[] {
  const tokens: Token[] = []
  append(tokens, value, [])
  return tokens
}

export function textOf(tokens: readonly Token[]): string {
  let text = ''
  for (const token of tokens) text += token.text
  return text
}

export function damage(text: string): Token {
  return { type: 'damage', text, path: [] }
}

/** The tokens of these types, each with its index. */
export function find(tokens: readonly Token[], ...types: TokenType[]): Spot[] {
  const found: Spot[] = []
  tokens.forEach(({ type, text, path }, at) => {
    if (types.includes(type)) found.push({ type, text, path, at })
  })
  return found
}

/** The tokens with those of `types` rewritten, or `undefined` when that changes nothing. */
export function rewrite(
  tokens: readonly Token[],
  types: TokenType[],
  change: (text: string, at: number) => string,
): { tokens: Token[] } | undefined {
  const changed = tokens.map((token, at) => {
    const text = types.includes(token.type) ? change(token.text, at) : token.text
    return text === token.text ? token : damage(text)
  })
  return changed.some((token, at) => token !== tokens[at]) ? { tokens: changed } : undefined
}
