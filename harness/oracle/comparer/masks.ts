import { escapeRegExp } from '../../evidence/text.ts'

const clock = String.raw`\d\d?:\d\d(?::\d\d)?`
/** A date with or without its time, or a time of day. */
export const timeSource = String.raw`(?:\d{4}-\d\d-\d\d(?:[T ]${clock}(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?)?|${clock}(?:\.\d+)?)(?!\d)`
export const uuidSource = String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`
export const numberSource = String.raw`-?\d+(?:\.\d+)?(?:e[+-]?\d+)?`

const notMissing = String.raw`(?!(?:\w{0,20}[-_])?(?:undefined|null|None|NaN)\b)`

/** What stands in a text for a part that varies by itself, and what it matches. */
const sources: Record<string, string> = {
  uuid: uuidSource,
  id: String.raw`${notMissing}[^\s"']+?`,
  word: String.raw`${notMissing}[^\s"']+?`,
  number: numberSource,
  fraction: String.raw`(?:[.,]\d+)?`,
  time: String.raw`(?=.{0,20}\d)[\p{L}\d ,./:+()\u202f-]{1,80}?`,
  text: '.*?',
}

const mask = new RegExp(String.raw`\{(${Object.keys(sources).join('|')})(?::(\d+))?\}`, 'g')

export const holdsMask = (text: string): boolean => text.search(mask) >= 0

/** The value that each numbered mask has stood for so far. */
export type Bindings = Map<string, string>

/** Whether the text fits the pattern. `{id:1}` is the same wherever it stands, and `bindings` learns what it is. */
export function fitsPattern(pattern: string, text: string, bindings: Bindings): boolean {
  if (pattern === text) return true
  const unbound: string[] = []
  let source = ''
  let end = 0
  for (const { 0: whole, 1: kind = '', 2: number, index } of pattern.matchAll(mask)) {
    source += escapeRegExp(pattern.slice(end, index))
    end = index + whole.length
    // A library may write "{number}" itself.
    const any = `${sources[kind]}|${escapeRegExp(whole)}`
    if (number === undefined) source += `(?:${any})`
    else if (bindings.has(whole)) source += escapeRegExp(bindings.get(whole)!)
    else if (unbound.includes(whole)) source += `(?:\\${unbound.indexOf(whole) + 1})`
    else {
      unbound.push(whole)
      source += `(${any})`
    }
  }
  const match = end > 0 && new RegExp(`^${source}${escapeRegExp(pattern.slice(end))}$`, 'su').exec(text)
  if (!match) return false
  const taken = new Set(bindings.values())
  if (unbound.some((name, at) => name.startsWith('{uuid') && taken.has(match[at + 1]!))) return false
  unbound.forEach((name, at) => bindings.set(name, match[at + 1]!))
  return true
}

/** Times, UUIDs, numbers, words, and each other character by itself. */
export function tokensOf(text: string): string[] {
  return text.match(token) ?? []
}

const token = new RegExp(`${timeSource}|${uuidSource}|${numberSource}(?![\\w-])|[\\w-]+|.`, 'gsu')
const stamp = new RegExp(`${timeSource}|(?<![\\w-])(?=[\\w-]{8})[a-z_-]*\\d[\\w-]*`, 'gi')

/** Text without what looks like a time or an id, to tell whether two texts are about the same thing. */
export const withoutStamps = (text: string): string => text.replace(stamp, '#')

const anyTime = new RegExp(String.raw`${timeSource}|\b1\d{9}(?:\d{3}|\.\d+)?\b`, 'g')

/** Text without its dates, times and counts of seconds since 1970. */
export const withoutTimes = (text: string): string => text.replace(anyTime, '#')
