import { parseJson } from '../../core/json.ts'
import { listsExamples, separatesExamples, showsShape } from '../../lexicon/meanings.ts'
import { hasType, listOf, textOf } from '../reading/keywords.ts'
import type { SchemaNode } from '../schema-node.ts'

const quoted =
  /(?<![\w])(?:'([^'\n]{1,120})'|"([^"\n]{1,120})"|`([^`\n]{1,120})`|[“‘「]([^”’」\n]{1,120})[”’」])(?!\w)/g

/** The values that the schema itself offers: examples and the default. */
export function declaredValues({ schema, parent, type }: SchemaNode): unknown[] {
  const offered = (holder: typeof schema): unknown[] => [
    ...listOf(holder.examples),
    holder.example,
    holder.default,
  ]
  const lent = parent?.type === 'array' ? offered(parent.schema).flatMap(listOf) : []
  return [...offered(schema), ...lent].filter((value) => value !== undefined && hasType(value, type))
}

/** The values that a description spells out in JSON, quotes, or lists after "e.g.". */
export function describedValues(node: SchemaNode): unknown[] {
  return textsIn(node.description)
    .map((text) => text.trim())
    .filter((text) => text && !showsShape.test(text))
    .map((text) => (node.type === 'string' ? text : parseJson(text)))
    .filter((value) => value !== undefined && hasType(value, node.type))
}

function textsIn(description: string): string[] {
  // The quotes in such an example are around its parts.
  const record = /\[?\s*\{.*\}\s*\]?/s.exec(description)?.[0]
  if (record && parseJson(record) !== undefined && /\bjson\b/i.test(description)) return [record]
  const inQuotes = [...description.matchAll(quoted)].map((match) => textOf(match.slice(1).find(Boolean)))
  if (inQuotes.length > 0) return inQuotes
  return [...description.matchAll(listsExamples)].flatMap(([, english, list = english ?? '']) =>
    /^[[{]/.test(list) ? [list] : list.split(separatesExamples),
  )
}
