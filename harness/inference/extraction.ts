import { isObject, parseJson, type Path } from '../core/json.ts'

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

const inProse = [
  /\b(?<key>\w*(?:id|key|ref|reference|slug|handle|code|number))\b["'*`]*\s*(?:is|[:=#])?\s*["'*`]*(?<value>[\w-]*\d[\w-]*)/gi,
  /\b(?<key>\w*(?:id|key|slug))\b["'*`]*\s*[:=]\s*["'*`]*(?<value>[a-z_-]{2,})\b/gi,
  /\b(?<value>[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[a-z]+[-_][a-z]*\d[\w-]*)/gi,
  /(?:#|\b(?:[a-z]+ed|new) [a-z]+ |^\W{0,3}|^\W*[a-z]+ (?=\d+ (?:was |has been )?[a-z]+ed\b))(?<value>\d+)\b(?![-:/]\d)/gim,
  /\b(?<key>ID|[Ii]d|[Rr]ef(?:erence)?|[Cc]ode)(?: is|:)? \**(?<value>[A-Z]{4,12})\b/g,
  // As in "Created note n12".
  /\b(?:[a-z]+ed|new) [a-z]+ (?<value>[a-z]+\d[\w-]*)/gi,
  // A short hash, or a token that is set off by brackets.
  /\b(?<value>(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{6,32}|(?<=[[(`])(?=[a-z_-]*\d)[\w-]{1,40}(?=[\])`]))\b/gi,
]

/** The first word of each line of a list, which names the item. */
const listedName = /^\s*(?:[-*•]|\d+\.) \**([\w.@-]{2,60})\**(?:$|:| [-(—])/gm

function readProse(text: string, path: Path, found: ExtractedValue[]): void {
  const start = text.slice(0, 2000)
  for (const pattern of inProse) {
    for (const { groups } of [...start.matchAll(pattern)].slice(0, maxItems)) {
      const value = groups?.value ?? ''
      if (!found.some((seen) => seen.value === value))
        found.push({ key: groups?.key ?? 'id', value, path, holder: text })
    }
  }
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
    const inner = prose && typeof value === 'string' && /^\s*[[{]/.test(value) ? parseJson(value) : undefined
    if (inner !== undefined) return walk(inner, path, holder, found, prose)
    const key = path.findLast((step) => typeof step === 'string')
    const isSentence = typeof value === 'string' && /\s/.test(value)
    const isWrapped = key === undefined || /^(?:result|content|text|message|output)$/.test(key)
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
