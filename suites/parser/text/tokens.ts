import { isObject, type Path } from '../../../harness/core/json.ts'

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

export function tokensOf(value: unknown, path: Path = []): Token[] {
  const token = (type: TokenType, text: string, at = path): Token => ({ type, text, path: at })
  const enclose = (open: string, members: Token[][], close: string): Token[] => [
    token('open', open),
    ...members.flatMap((member, index) => (index === 0 ? member : [token('comma', ','), ...member])),
    token('close', close),
  ]
  if (Array.isArray(value)) {
    const items = value.map((item, index) => tokensOf(item, [...path, index]))
    return enclose('[', items, ']')
  }
  if (isObject(value)) {
    const members = Object.entries(value).map(([key, item]) => {
      const at = [...path, key]
      return [token('key', JSON.stringify(key), at), token('colon', ':', at), ...tokensOf(item, at)]
    })
    return enclose('{', members, '}')
  }
  const type = typeof value === 'string' ? 'string' : typeof value === 'number' ? 'number' : 'literal'
  return [token(type, JSON.stringify(value))]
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
export function find(tokens: readonly Token[], ...types: TokenType[]): (Token & { at: number })[] {
  return tokens.flatMap((token, at) => (types.includes(token.type) ? { ...token, at } : []))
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
