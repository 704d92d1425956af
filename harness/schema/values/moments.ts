import type { SchemaNode } from '../schema-node.ts'

const hourMs = 3_600_000

/** Whether a field is the far end of a pair, such as `end`, `to` or `target`. */
export function isLater({ words }: SchemaNode): boolean {
  return /\b(ends?|to|until|before|due|deadline|out|checkout|return|expir\w+|max|target|dest\w*|dst|output|new|b|2)\b/.test(
    words,
  )
}

/** A working hour on a Tuesday of next year, so that it lies ahead and an end comes after its start. */
export function momentFor(node: SchemaNode, variant: number): Date {
  const year = new Date().getUTCFullYear() + 1
  const firstTuesday = 1 + ((9 - new Date(Date.UTC(year, 2, 1)).getUTCDay()) % 7)
  const start = Date.UTC(year, 2, firstTuesday + 7 * (variant % 500), 10)
  return new Date(start + (isLater(node) ? (node.meaning === 'date' ? 48 : 1) * hourMs : 0))
}
