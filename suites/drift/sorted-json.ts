import { isObject } from '../../harness/core/json.ts'

/** JSON that is the same whatever the order of the keys. */
export function sortedJson(value: unknown, indent?: number): string {
  const sortKeys = (_key: string, part: unknown): unknown =>
    isObject(part)
      ? Object.fromEntries(Object.entries(part).sort(([one], [other]) => (one < other ? -1 : 1)))
      : part
  return JSON.stringify(value, sortKeys, indent) ?? ''
}
