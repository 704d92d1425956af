// An answer as facts about the data, without what changes merely because time passes or somebody looks.
import type { Outcome } from '../../harness/core/call.ts'
import { forEachLeaf, isObject, placeOf } from '../../harness/core/json.ts'
import { dataOf } from '../../harness/oracle/data.ts'
import { bookkeeping, type IgnoreRule } from '../../harness/lexicon/ignore-rules.ts'

/** One `place: value` for each value and for each line of text. */
export function factsOf(data: unknown, rule: IgnoreRule): string[] {
  const facts: string[] = []
  forEachLeaf(data, (leaf, path) => {
    if (path.some((step) => typeof step === 'string' && rule.covers(step))) return
    const place = path.length > 0 ? `${placeOf(path)}: ` : ''
    const lines = rule.from(String(leaf ?? '')).split('\n')
    // A timestamp that is set for the first time is no more of a change than one that moves on.
    for (const line of lines) if (line.trim() !== '') facts.push(place + line)
  })
  return facts
}

/** What the answer says about the record with this marker: its object, or its line in a list. */
export function entryIn(outcome: Outcome, marker: string): unknown {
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
  return search(dataOf(outcome))
}

const longestTallied = 50_000
const numbered = new WeakMap<Outcome, Map<string, number>>()

/** The answer's quantities by place. The place of a length or of a figure in text holds `#`. */
export function numbersIn(outcome: Outcome): ReadonlyMap<string, number> {
  const numbers = numbered.get(outcome) ?? new Map<string, number>()
  if (numbered.has(outcome) || outcome.text.length > longestTallied) return numbers
  numbered.set(outcome, numbers)
  const visit = (value: unknown, place: string): void => {
    if (typeof value === 'number' && Math.abs(value) < 1e9) numbers.set(place, value)
    else if (typeof value === 'string') {
      if (value.includes('\n')) numbers.set(`${place}#lines`, value.split('\n').length)
      const figures =
        bookkeeping.from(value).match(/(?:(?<![\w#.])-?|(?<=\bx))\d+(?:,\d{3})*(?:\.\d+)?(?!\w)/g) ?? []
      for (const [at, figure] of figures.slice(0, 20).entries())
        numbers.set(`${place}#${at}`, Number(figure.replaceAll(',', '')))
    } else if (Array.isArray(value)) {
      numbers.set(`${place}#length`, value.length)
      value.forEach((item, index) => visit(item, `${place}[${index}]`))
    } else if (isObject(value)) {
      for (const key of Object.keys(value))
        if (!bookkeeping.covers(key) && !/(?:^|_)id$|Id$/.test(key)) visit(value[key], `${place}.${key}`)
    }
  }
  visit(dataOf(outcome), '')
  return numbers
}

/** The items of one list that the other does not match, in whatever order. */
export function surplus(facts: readonly string[], others: readonly string[]): string[] {
  const unmatched = new Map<string, number>()
  for (const fact of others) unmatched.set(fact, (unmatched.get(fact) ?? 0) + 1)
  return facts.filter((fact) => {
    const left = unmatched.get(fact) ?? 0
    unmatched.set(fact, left - 1)
    return left <= 0
  })
}
