import type { Exchange } from '../../../harness/core/call.ts'
import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import { isIdentifier, parseKey } from '../../../harness/inference/names.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import { contentOf } from '../../../harness/sequence/index.ts'

const maxDepth = 3

/** The one list of objects in a value. With several, it is not known which a filter or a page is about. */
function listsIn(value: unknown, depth = 0): unknown[][] {
  if (Array.isArray(value)) return value.every(isObject) ? [value] : []
  return isObject(value) && depth < maxDepth
    ? Object.values(value).flatMap((inner) => listsIn(inner, depth + 1))
    : []
}

export function recordsIn({ outcome }: Exchange): JsonObject[] | undefined {
  if (!succeeded(outcome)) return undefined
  const lists = listsIn(contentOf(outcome))
  const filled = lists.filter((list) => list.length > 0)
  return filled.length > 1 || lists.length === 0 ? undefined : ((filled[0] ?? []) as JsonObject[])
}

/** The property that tells the records apart: an id if one does, or else a name. */
export function keyOf(records: readonly JsonObject[]): string | undefined {
  const isUnique = (key: string): boolean =>
    records.every((record) => typeof record[key] === 'string' || typeof record[key] === 'number') &&
    new Set(records.map((record) => record[key])).size === records.length
  const keys = Object.keys(records[0] ?? {}).filter(isUnique)
  return (
    keys.find((key) => key === 'id') ??
    keys.find((key) => isIdentifier(parseKey(key).head)) ??
    keys.find((key) => /^(?:name|title|path|编号|名称|标题)$/.test(key))
  )
}

export function missingFrom(
  records: readonly JsonObject[],
  wanted: readonly JsonObject[],
  key: string,
): JsonObject[] {
  return wanted.filter((one) => !records.some((record) => record[key] === one[key]))
}
