import type { Clues, Constant } from '../core/coverage.ts'

/** A node of Babel's tree, read loosely: its package of types is not installed with skillgate. */
export interface SyntaxNode {
  type: string
  start: number
  loc: { start: { line: number; column: number } }
  [member: string]: unknown
}

const maxClues = 40
const maxConstantLength = 40

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = []
  for (const key in node) {
    const member = node[key] as SyntaxNode | (SyntaxNode | null)[] | null
    if (Array.isArray(member)) {
      for (const item of member) if (item?.type) children.push(item)
    } else if (member?.type) children.push(member)
  }
  return children
}

export function constantOf({ type, value }: SyntaxNode): Constant | undefined {
  if (type === 'NumericLiteral') return value as number
  return type === 'StringLiteral' && (value as string).length <= maxConstantLength
    ? (value as string)
    : undefined
}

/** What the expressions mention, and what the variables among that were set to, `depth` steps back. */
export function cluesIn(
  expressions: SyntaxNode[],
  definitions: ReadonlyMap<string, SyntaxNode>,
  depth = 2,
): Clues {
  const [names, patterns, constants] = [new Set<string>(), new Set<string>(), new Set<Constant>()]
  const pending = expressions.map((node) => ({ node, left: depth }))
  for (let at = 0; at < pending.length && at < maxClues * 10; at++) {
    const { node, left } = pending[at]!
    const constant = constantOf(node)
    if (constant !== undefined) constants.add(constant)
    else if (node.type === 'RegExpLiteral') patterns.add(node.pattern as string)
    else if (node.type === 'Identifier') {
      const definition = left > 0 && !names.has(node.name as string) && definitions.get(node.name as string)
      names.add(node.name as string)
      if (definition) pending.push({ node: definition, left: left - 1 })
    } else if (node.type === 'ObjectProperty') {
      const key = node.key as SyntaxNode
      constants.add(constantOf(key) ?? String(key.name))
    } else if (node.type !== 'BlockStatement') {
      for (const child of childrenOf(node).slice(0, maxClues)) pending.push({ node: child, left })
    }
  }
  return {
    names: [...names].slice(0, maxClues),
    constants: [...constants].slice(0, maxClues),
    patterns: [...patterns].slice(0, maxClues),
  }
}
