import { isObject, parseJson } from '../../../harness/core/json.ts'
import { clip } from '../../../harness/evidence/text.ts'

const longestText = 2000
const longestList = 200
const deepest = 40

/** A value as a snapshot holds it: text line by line, so that a diff shows the line, and nothing of great size. */
export function readable(value: unknown, depth = 0): unknown {
  if (typeof value === 'string')
    return value.includes('\n') ? { $lines: readable(value.split('\n'), depth) } : clip(value, longestText)
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? 0 : value
  if (depth >= deepest) return '…'
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, readable(item, depth + 1)]))
  const kept = value.slice(0, longestList).map((item) => readable(item, depth + 1))
  return value.length > longestList ? [...kept, `… (${value.length - longestList} more)`] : kept
}

/** The text that a value from `readable` stands for, if it stands for one. */
export function textIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value
  return isObject(value) && Array.isArray(value.$lines) ? value.$lines.join('\n') : undefined
}

/** The indentation and escapes of a text that is JSON. */
export function layoutOf(text: string): string | undefined {
  if (!/^[[{]\s*[^\s\]}]/.test(text) || parseJson(text) === undefined) return undefined
  const indent = /^.\r?\n([ \t]*)/.exec(text)?.[1]
  const escapes = /(?<!\\)\\u(?!00|202|d)/i.test(text) ? ', \\u escapes' : ''
  return (indent === undefined ? 'one line' : `indent ${indent.length}`) + escapes
}
