import type { Exchange } from '../../../harness/core/call.ts'
import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { isIdentifier, parseKey } from '../../../harness/inference/names.ts'
import { saysNone } from '../../../harness/lexicon/answers.ts'
import { namesRecordKey } from '../../../harness/lexicon/search.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import { unwrapped } from '../../../harness/oracle/data.ts'
import { marksIn } from '../../../harness/search/marks.ts'
import { contentOf } from '../../../harness/sequence/index.ts'

/** One item of a listing. */
export interface Item {
  properties: JsonObject
  /** Where it was written for a reader: its lines, and the heading that they stand under. */
  text?: string
}

const maxDepth = 3
/** A bare number may only count the lines, so it is no id. */
const idInLine =
  /(?<![\w-])(?:[a-z]+[-_]?\d[\w.-]*\w|[a-z]+[-_]?\d|[a-z]+[-_][a-z]*\d\w*|[\da-f]{8}-[\da-f-]{27})(?![\w-])/i
/** The indent, bullet and label that the first lines of all items share. */
const lead = /^\s*(?:[-*•#]+|\d+[.)、])?\s*(?:\**[\p{L} ]{1,12}[:：])?/u

function listsIn(value: unknown, depth = 0): JsonObject[][] {
  if (Array.isArray(value)) return value.every(isObject) ? [value] : []
  return isObject(value) && depth < maxDepth
    ? Object.values(value).flatMap((inner) => listsIn(inner, depth + 1))
    : []
}

function rowsIn(lines: readonly string[]): Item[] | undefined {
  const cellsOf = (line: string): string[] =>
    line
      .replace(/^\s*[|│]|[|│]\s*$/g, '')
      .split(/[|│]/)
      .map((cell) => cell.trim())
  const [header, ...rows] = lines.filter((line) => /[|│]/.test(line) && /[\p{L}\p{N}]/u.test(line))
  if (
    !header ||
    !lines.some((line) => /^[\s|+:┼├┤]*[-─=]{3}[-─=\s|+:┼├┤]*$/.test(line) && /[|+┼]/.test(line))
  )
    return undefined
  const names = cellsOf(header)
  return rows.map((text) => ({
    text,
    properties: Object.fromEntries(cellsOf(text).map((cell, at) => [names[at], cell])),
  }))
}

/** The lines that begin alike and hold an id or a name of ours. */
function itemsInProse(lines: readonly string[]): Item[] {
  const isHeading = (line: string): boolean => /[:：]\**\s*$|^#/.test(line) && !idInLine.test(line)
  const named = [...lines.keys()].filter(
    (at) => !/[:：]\s*$/.test(lines[at]!) && (idInLine.test(lines[at]!) || marksIn(lines[at]).length > 0),
  )
  const alike = groupBy(named, (at) => lead.exec(lines[at]!)![0].replace(/\d+/g, '0'))
  const [starts = []] = [...alike.values()].sort((one, other) => other.length - one.length)
  return starts.map((start, nth) => {
    const block = lines.slice(start, starts[nth + 1]).filter((line, at) => at === 0 || !isHeading(line))
    const heading = lines.slice(0, start).findLast((line, at) => isHeading(line) && !starts.includes(at))
    const properties = { name: marksIn(block)[0], id: idInLine.exec(block[0]!)?.[0] }
    return { properties, text: [heading, ...block].join('\n') }
  })
}

/** What an answer lists, as data, in a table or in prose. With several lists, it is not known which one is meant. */
export function itemsIn({ outcome }: Exchange): Item[] | undefined {
  if (!succeeded(outcome)) return undefined
  const content = unwrapped(contentOf(outcome))
  if (typeof content === 'string') {
    const lines = content.split(/\r?\n/)
    const items = rowsIn(lines) ?? (lines.length > 1 ? itemsInProse(lines) : [])
    return items.length > 0 || saysNone.test(content) ? items : undefined
  }
  const lists = listsIn(content)
  const [filled = [], ...others] = lists.filter((list) => list.length > 0)
  return others.length > 0 || lists.length === 0 ? undefined : filled.map((properties) => ({ properties }))
}

/** The property that tells the items apart: in data an id, and in text, which may number its lines, a name. */
export function keyOf(items: readonly Item[]): string | undefined {
  const column = (key: string): unknown[] => items.map(({ properties }) => properties[key])
  const keys = Object.keys(items[0]?.properties ?? {}).filter(
    (key) =>
      column(key).every((value) => typeof value === 'string' || typeof value === 'number') &&
      new Set(column(key)).size === items.length,
  )
  const ids = [
    ...keys.filter((key) => key === 'id'),
    ...keys.filter((key) => isIdentifier(parseKey(key).head)),
  ]
  const names = keys.filter(
    (key) => namesRecordKey.test(key) || column(key).every((value) => marksIn(value).length > 0),
  )
  if (items[0]?.text === undefined) return ids[0] ?? names[0]
  return names[0] ?? ids.find((key) => column(key).some((value) => /\D/.test(String(value))))
}

/** Whether the answer leaves the item out. Text may show it in another way, so there no trace of it may be left. */
export function lacks(answer: Exchange, { properties, text }: Item, key: string): boolean {
  if (text === undefined) return !itemsIn(answer)?.some((item) => item.properties[key] === properties[key])
  const traces = [properties[key], properties.id].filter((trace) => trace !== undefined)
  return !traces.some((trace) => answer.outcome.text.includes(String(trace)))
}
