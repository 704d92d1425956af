// An answer as facts about the data, without what changes merely because time passes or somebody looks.
import type { Outcome } from '../../harness/core/call.ts'
import { forEachLeaf, isObject, mapStrings, parseJson, placeOf } from '../../harness/core/json.ts'
import { wordsOf } from '../../harness/evidence/text.ts'

const clockReading =
  /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?|\b\d\d?:\d\d:\d\d(?:\.\d+)?|\b1\d{9}(?:\d{3}|\.\d+)?\b|\b\d+ ?\w+ ago\b/g
const bookkeepingWords =
  'views?|viewed|reads|read count|times|hits?|access(?:es|ed)?|visits|lookups|requests?|calls|attempts|errors|failures|rejected|version|revision|rev|etag|updated|modified|last \\w+|elapsed|took|uptime|age|ttl|expires|cached?|history|audit|cursor|nonce|trace'
const bookkeepingName = new RegExp(`\\b(?:${bookkeepingWords})\\b`)
const bookkeepingFigure = new RegExp(
  `\\b(?:${bookkeepingWords})\\W{0,3}\\d+|\\d+ ?(?:${bookkeepingWords}|ms)\\b|\\bv\\d+\\b`,
  'gi',
)

const bookkeeping = new Map<string, boolean>()

function isBookkeeping(step: string | number): boolean {
  if (typeof step === 'number' || step.length > 30) return false
  if (!bookkeeping.has(step)) bookkeeping.set(step, bookkeepingName.test(wordsOf(step).join(' ')))
  return bookkeeping.get(step) === true
}

const steady = (text: string): string => text.replace(clockReading, '').replace(bookkeepingFigure, '')

/** The answer as data, with JSON that sits in a string unpacked. */
export function dataOf(outcome: Outcome): unknown {
  if (outcome.kind !== 'ok') return undefined
  return mapStrings(outcome.value, (text) => (/^\s*[[{]/.test(text) ? (parseJson(text) ?? text) : text))
}

/** One `place: value` for each value and for each line of text. */
export function factsOf(data: unknown): string[] {
  const facts: string[] = []
  forEachLeaf(data, (leaf, path) => {
    if (path.some(isBookkeeping)) return
    const place = path.length > 0 ? `${placeOf(path)}: ` : ''
    // A timestamp that is set for the first time is no more of a change than one that moves on.
    for (const line of String(leaf ?? '')
      .split('\n')
      .map(steady))
      if (line.trim() !== '') facts.push(place + line)
  })
  return facts
}

/** What the answer says about the record with this marker: its object, or its line in a list. */
export function entryOf(outcome: Outcome, marker: string): string {
  const holds = (value: unknown): value is string =>
    typeof value === 'string' && value.toLowerCase().includes(marker)
  const search = (value: unknown): unknown => {
    if (holds(value)) {
      const lines = value.split('\n')
      // In a list, a line's number changes when another record goes.
      return /zq[a-z]{7}/i.test(value.toLowerCase().replaceAll(marker, ''))
        ? lines.find(holds)?.replace(/^\W*\d+/, '')
        : value
    }
    if (isObject(value) && Object.values(value).some((inner) => holds(inner) && !inner.includes('\n')))
      return value
    for (const [key, inner] of typeof value === 'object' ? Object.entries(value ?? {}) : []) {
      const found = holds(key) ? { inner } : search(inner)
      if (found !== undefined) return found
    }
    return undefined
  }
  const entry = search(dataOf(outcome))
  return entry === undefined ? '' : factsOf(entry).join('\n')
}

const longestTallied = 50_000
const numbered = new WeakMap<Outcome, Map<string, number>>()

/** The answer's quantities by place. Those of a list's length (`#`) and within text or a list (`#`, `[`) are marked. */
export function numbersIn(outcome: Outcome): ReadonlyMap<string, number> {
  const numbers = numbered.get(outcome) ?? new Map<string, number>()
  if (numbered.has(outcome) || outcome.text.length > longestTallied) return numbers
  numbered.set(outcome, numbers)
  const visit = (value: unknown, place: string): void => {
    if (typeof value === 'number' && Math.abs(value) < 1e9) numbers.set(place, value)
    else if (typeof value === 'string') {
      if (value.includes('\n')) numbers.set(`${place}#lines`, value.split('\n').length)
      const figures = steady(value).match(/(?<![\w#.])-?\d+(?:,\d{3})*(?:\.\d+)?(?!\w)/g) ?? []
      for (const [at, figure] of figures.slice(0, 20).entries())
        numbers.set(`${place}#${at}`, Number(figure.replaceAll(',', '')))
    } else if (Array.isArray(value)) {
      numbers.set(`${place}#length`, value.length)
      value.forEach((item, index) => visit(item, `${place}[${index}]`))
    } else if (isObject(value)) {
      for (const key of Object.keys(value))
        if (!isBookkeeping(key) && !/(?:^|_)id$|Id$/.test(key)) visit(value[key], `${place}.${key}`)
    }
  }
  visit(dataOf(outcome), '')
  return numbers
}
