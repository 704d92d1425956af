import { isObject, unpacked, type Path } from '../core/json.ts'
import { idsInProse } from '../lexicon/ids.ts'
import { wrapperKey } from '../lexicon/keys.ts'

/** A value in arguments or in a result that another skill might take. */
export interface ExtractedValue {
  key: string
  value: string | number
  path: Path
  /** The object that holds it, or the sentence. */
  holder: unknown
}

const maxValues = 240
const maxItems = 16
const maxDepth = 6
const maxValueLength = 300

/** The first word of each line of a list, which names the item. */
const listedName = /^\s*(?:[-*•]|\d+\.) \**([\w.@-]{2,60})\**(?:$|:| [-(—])/gm

const pathInProse = /(?<![\w.:/-])(?:\/[\p{L}\d_.@-]+){2,}\.[a-z\d]{1,5}(?![\w/-])/gu

function readProse(text: string, path: Path, found: ExtractedValue[]): void {
  const start = text.slice(0, 2000)
  // A folder on the way to a file is no id, and nor is the first group of a UUID.
  let rest = start.replace(/(?<![\w.:/-])(?:\/[\w.@-]+){2,}\//g, '/')
  for (const pattern of idsInProse) {
    for (const { groups } of [...rest.matchAll(pattern)].slice(0, maxItems)) {
      const value = groups?.value ?? ''
      if (value.length >= 16) rest = rest.replaceAll(value, '…')
      if (!found.some((seen) => seen.value === value))
        found.push({ key: groups?.key ?? 'id', value, path, holder: text })
    }
  }
  for (const [value] of [...start.matchAll(pathInProse)].slice(0, maxItems))
    found.push({ key: 'path', value, path, holder: text })
  for (const [, value = ''] of [...start.matchAll(listedName)].slice(0, maxItems))
    if (!found.some((seen) => seen.value === value))
      found.push({ key: 'name', value, path, holder: undefined })
}

function walk(value: unknown, path: Path, holder: unknown, found: ExtractedValue[], prose: boolean): void {
  if (found.length >= maxValues || path.length > maxDepth) return
  if (Array.isArray(value)) {
    // New records tend to come last.
    const ends = [0, 1, value.length - 2, value.length - 1].filter((index) => index in value)
    const indexes = new Set([...ends, ...(path.length <= 2 ? value.slice(0, maxItems).keys() : [])])
    for (const index of indexes) walk(value[index], [...path, index], holder, found, prose)
  } else if (isObject(value)) {
    for (const key of Object.keys(value).slice(0, maxValues))
      walk(value[key], [...path, key], value, found, prose)
  } else if (typeof value === 'number' || (typeof value === 'string' && value !== '')) {
    // MCP servers often wrap text, or JSON text, in one property.
    const inner = prose ? unpacked(value) : value
    if (inner !== value) return walk(inner, path, holder, found, prose)
    const key = path.findLast((step) => typeof step === 'string')
    const isSentence = typeof value === 'string' && /\s|\p{sc=Han}.*\w/u.test(value) && !value.startsWith('/')
    const isWrapped = key === undefined || (key !== 'data' && wrapperKey.test(key)) || key === 'msg'
    if (prose && isSentence && isWrapped) readProse(value, path, found)
    else if (String(value).length <= maxValueLength)
      found.push({ key: prose && isWrapped ? 'id' : (key ?? ''), value, path, holder })
  }
}

export function valuesInResult(result: unknown): ExtractedValue[] {
  const found: ExtractedValue[] = []
  walk(result, [], result, found, true)
  return found
}

export function valuesInArguments(args: unknown): ExtractedValue[] {
  const found: ExtractedValue[] = []
  walk(args, [], args, found, false)
  return found
}
