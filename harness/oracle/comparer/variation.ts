import { isObject, placeOf, valueAt, type Path } from '../../core/json.ts'
import { compare, type Difference } from './compare.ts'
import { PatternLearner } from './learn.ts'
import { timeSource, uuidSource } from './masks.ts'
import { todayMasker } from './today.ts'

const uuid = new RegExp(uuidSource, 'g')
const figure = new RegExp(String.raw`${timeSource}|\w(?:[\w.:+-]*\w)?`, 'g')
const time = new RegExp(`^${timeSource}$`)

/** A text with a mask for each id, counter and time: each word that holds a digit and was not sent. */
const maskFigures = (text: string, sent: string): string =>
  text.replace(figure, (word) =>
    /\d/.test(word) && !sent.includes(word) ? (time.test(word) ? '{time}' : '{word}') : word,
  )

/**
 * Carries what repeats of some calls have shown to vary over to a skill's other calls, place by place, so that
 * those need no repeat.
 */
export class Variation {
  /** All that is there varies, or the figures in its text, or the order of its items. */
  readonly #places = new Map<string, 'whole' | 'figures' | 'order'>()
  readonly #ignored: Set<string>
  readonly #maskToday = todayMasker(false)

  /** `ignored` are property names, and places such as `data.items[].host`. */
  constructor(ignored: readonly string[] = []) {
    this.#ignored = new Set(ignored)
  }

  /** The places that were learnt. The whole answer is the empty place. */
  get places(): string[] {
    return [...this.#places.keys()]
  }

  /** Whether nothing at all is left to compare. */
  get isTotal(): boolean {
    return this.#places.get('') === 'whole'
  }

  /** Takes two answers to the same call. */
  learn(first: unknown, second: unknown, args?: unknown): void {
    const sent = JSON.stringify(args) ?? ''
    const pattern = new PatternLearner().learn([first, second])
    for (const { path, left, right } of this.between(first, second, args)) {
      const list = path.findIndex((_, depth) => valueAt(pattern, [...path.slice(0, depth), '$unordered']))
      const inFigures = typeof left === 'string' && compare(maskFigures(left, sent), right).length === 0
      if (list >= 0) this.#places.set(placeOf(path.slice(0, list)), 'order')
      else this.#places.set(placeOf(path), inFigures ? 'figures' : 'whole')
    }
  }

  /** The answer with all that may vary masked. Each process makes UUIDs and times of its own, which no repeat shows. */
  patternOf(answer: unknown, args?: unknown): unknown {
    const sent = JSON.stringify(args) ?? ''
    const masked = (value: unknown, path: Path): unknown => {
      const kind = this.#kindAt(path)
      if (kind === 'whole') return { $varies: 'any' }
      if (Array.isArray(value)) {
        const items = value.map((item, at) => masked(item, [...path, at]))
        return kind === 'order' ? { $unordered: items } : items
      }
      if (isObject(value))
        return Object.fromEntries(
          Object.entries(value).map(([key, item]) => [key, masked(item, [...path, key])]),
        )
      if (typeof value !== 'string') return this.#maskToday(value, sent)
      const text = value.replace(uuid, (id) => (sent.includes(id) ? id : '{uuid}'))
      return kind === 'figures' ? maskFigures(text, sent) : this.#maskToday(text, sent)
    }
    return masked(answer, [])
  }

  /** The differences that are left once what varies by itself is set aside. */
  between(left: unknown, right: unknown, args?: unknown): Difference[] {
    return compare(this.patternOf(left, args), right)
      .filter(({ path }) => this.#kindAt(path) !== 'whole')
      .map((difference) => ({ ...difference, left: valueAt(left, difference.path) }))
  }

  #kindAt(path: Path): 'whole' | 'figures' | 'order' | undefined {
    const place = placeOf(path)
    return this.#ignored.has(place) || this.#ignored.has(String(path.at(-1)))
      ? 'whole'
      : this.#places.get(place)
  }
}
