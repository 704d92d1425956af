import { isObject, type JsonObject } from '../../core/json.ts'
import { numberSource, timeSource, tokensOf, uuidSource, withoutStamps } from './masks.ts'

const whole = (source: string): RegExp => new RegExp(`^(?:${source})$`)
const [time, uuid, number] = [timeSource, uuidSource, numberSource].map(whole) as [RegExp, RegExp, RegExp]
const word = /^[\w.:+-]+$/
const shortestId = 6

const allEqual = (values: readonly unknown[]): boolean => values.every((value) => value === values[0])
const column = <Item>(rows: readonly (readonly Item[])[], at: number): Item[] =>
  rows.map((row) => row.at(at)!)

/**
 * Turns what several runs gave for the same thing into one pattern, in which all that differed is masked and
 * keeps its shape. One learner numbers the ids of one sequence, so that a pattern says where the same id returns.
 */
export class PatternLearner {
  readonly #ids = new Map<string, string>()
  readonly #sameDayRuns: number

  /** Runs past the first `sameDayRuns` had their clock set to another day, so their dates are not compared. */
  constructor(sameDayRuns = Infinity) {
    this.#sameDayRuns = sameDayRuns
  }

  learn(values: readonly unknown[]): unknown {
    if (allEqual(values)) return values[0]
    if (values.every((value) => typeof value === 'string')) return this.#text(values)
    // A count of seconds since 1970 is a date too.
    if (typeof values[0] === 'number' && values[0] > 1e9 && allEqual(values.slice(0, this.#sameDayRuns)))
      return values[0]
    if (values.every(Array.isArray)) return this.#list(values)
    if (values.every(isObject)) return this.#object(values)
    return { $varies: allEqual(values.map(typeOf)) ? typeOf(values[0]) : 'any' }
  }

  #list(lists: readonly unknown[][]): unknown {
    if (!allEqual(lists.map(({ length }) => length))) return { $varies: 'list' }
    const items = (rows: readonly unknown[][]): unknown[] =>
      rows[0]!.map((_, at) => this.learn(column(rows, at)))
    // An item is known again by the words that every run has. The others are its ids.
    const worded = lists.map((list) =>
      list.map((item) => tokensOf(withoutStamps(JSON.stringify(item) ?? ''))),
    )
    const vocabularies = worded.map((list) => new Set(list.flat()))
    const isShared = (token: string): boolean => vocabularies.every((vocabulary) => vocabulary.has(token))
    const keyed = lists.map((list, run) =>
      list.map((item, at) => ({
        item,
        key: worded[run]![at]!.filter(isShared).join('').replaceAll('#', ''),
      })),
    )
    const sorted = keyed.map((list) => list.toSorted((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0)))
    const areAlike = (rows: typeof keyed): boolean =>
      allEqual(rows.map((row) => row.map(({ key }) => key).join()))
    return areAlike(keyed) || !areAlike(sorted)
      ? items(lists)
      : { $unordered: items(sorted.map((list) => list.map(({ item }) => item))) }
  }

  #object(objects: readonly JsonObject[]): unknown {
    const shared = Object.keys(objects[0]!).filter((key) =>
      objects.every((object) => Object.hasOwn(object, key)),
    )
    const isShared = new Set(shared)
    // As in a table of records by their ids.
    const others = objects.map((object) => Object.entries(object).filter(([key]) => !isShared.has(key)))
    if (!allEqual(others.map(({ length }) => length))) return { $varies: 'object' }
    const entries = [
      ...shared.map((key) => [key, this.learn(objects.map((object) => object[key]))]),
      ...others[0]!.map((_, at) => [
        this.#text(column(column(others, at), 0) as string[]),
        this.learn(column(column(others, at), 1)),
      ]),
    ]
    const pattern = Object.fromEntries(entries)
    return Object.keys(pattern).length === entries.length ? pattern : { $varies: 'object' }
  }

  #text(texts: readonly string[]): string {
    const rows = texts.map(tokensOf)
    const shortest = Math.min(...rows.map(({ length }) => length))
    const fits = (at: number): boolean => {
      const tokens = column(rows, at)
      return allEqual(tokens) || tokens.every((token) => word.test(token) || time.test(token))
    }
    const masked = (from: number, count: number): string =>
      Array.from({ length: count }, (_, at) => this.#token(column(rows, from + at))).join('')
    if (rows.every((row) => row.length === shortest) && rows[0]!.every((_, at) => fits(at)))
      return masked(0, shortest)
    // What the runs share at either end stays. A word beside the gap may be a piece of it, equal by chance.
    const isFixed = (at: number): boolean => allEqual(column(rows, at))
    let [head, tail] = [0, 0]
    while (head < shortest && isFixed(head)) head++
    while (head + tail < shortest && isFixed(-1 - tail)) tail++
    while (head > 0 && !/[\s"'(，。：；！？、「“（]/.test(rows[0]![head - 1]!)) head--
    while (tail > 0 && !/[\s"')，。：；！？、」”）]/.test(rows[0]!.at(-tail)!)) tail--
    return `${masked(0, head)}{text}${masked(-tail, tail)}`
  }

  #token(tokens: readonly string[]): string {
    const [first = ''] = tokens
    if (allEqual(tokens)) return first
    if (tokens.every((token) => time.test(token))) {
      const sameDay = tokens.slice(0, this.#sameDayRuns)
      if (allEqual(sameDay)) return first
      const toSeconds = sameDay.map((token) => token.replace(/(?<=:\d\d:\d\d)(?:[.,]\d+)?/, '{fraction}'))
      return allEqual(toSeconds) ? toSeconds[0]! : '{time}'
    }
    if (tokens.every((token) => number.test(token))) return '{number}'
    if (tokens.every((token) => uuid.test(token))) return this.#id('uuid', tokens)
    const prefix = /^[a-z]{2,}[-_]/i.exec(first)?.[0] ?? ''
    if (prefix && tokens.every((token) => token.startsWith(prefix) && token !== prefix))
      return prefix + this.#token(tokens.map((token) => token.slice(prefix.length)))
    // A short value, such as a duration with its unit, may return by chance.
    const isId =
      tokens.every(({ length }) => length >= shortestId) && tokens.some((token) => /\d/.test(token))
    return isId ? this.#id('id', tokens) : '{word}'
  }

  #id(kind: string, tokens: readonly string[]): string {
    const key = tokens.join(' ')
    if (!this.#ids.has(key)) this.#ids.set(key, `{${kind}:${this.#ids.size + 1}}`)
    return this.#ids.get(key)!
  }
}

export function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'list' : typeof value
}
