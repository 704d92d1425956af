import { isDeepStrictEqual } from 'node:util'
import { isObject, placeOf, type Path } from '../core/json.ts'

export interface Difference {
  path: Path
  left: unknown
  right: unknown
}

const ownValue = (object: Record<string, unknown>, key: string): unknown =>
  Object.hasOwn(object, key) ? object[key] : undefined

/** The innermost places at which two values differ. Lists of unequal length differ as a whole. */
export function differences(left: unknown, right: unknown, path: Path = []): Difference[] {
  if (left === right) return []
  if (Array.isArray(left) && Array.isArray(right) && left.length === right.length)
    return left.flatMap((item, index) => differences(item, right[index], [...path, index]))
  if (!isObject(left) || !isObject(right)) return [{ path, left, right }]
  const keys = new Set([...Object.keys(left), ...Object.keys(right)])
  return [...keys].flatMap((key) => differences(ownValue(left, key), ownValue(right, key), [...path, key]))
}

/** Text without its ids, counters and times: the words that hold a digit and were not sent. */
function wording(text: string, sent: string): string {
  return text.replace(/[\w.:+-]+/g, (word) =>
    /\d/.test(word) && !sent.includes(word.replace(/[.:]$/, '')) ? '#' : word,
  )
}

function sameWording({ left, right }: Difference, sent: string): boolean {
  return typeof left === 'string' && typeof right === 'string' && wording(left, sent) === wording(right, sent)
}

const uuid = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi
const timestamp = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)/g
const isRecent = (ms: number): boolean => Math.abs(ms - Date.now()) < 3_600_000

/** Each process stamps what it creates as it starts with ids and times of its own, which no repeat shows. */
function withoutStamps(value: unknown, sent: string): unknown {
  if (typeof value === 'number')
    return (isRecent(value) || isRecent(value * 1000)) && !sent.includes(String(value)) ? '#' : value
  if (typeof value !== 'string') return value
  return value
    .replace(uuid, (id) => (sent.includes(id) ? id : '#'))
    .replace(timestamp, (time) => (isRecent(Date.parse(time)) && !sent.includes(time) ? '#' : time))
}

/** The parts of one skill's answers that change by themselves, learnt from repeats of a call. */
export class Variation {
  /** By place: all of it changes, or only the ids and numbers in its text. */
  readonly #varying = new Map<string, 'whole' | 'figures'>()
  readonly #ignored: Set<string>

  /** `ignored` are property names, and places such as `data.items[].host`. */
  constructor(ignored: readonly string[] = []) {
    this.#ignored = new Set(ignored)
  }

  /** The places that were learnt. The whole answer is the empty place. */
  get places(): string[] {
    return [...this.#varying.keys()]
  }

  /** Whether nothing at all is left to compare. */
  get isTotal(): boolean {
    return this.#varying.get('') === 'whole'
  }

  /** Takes two answers to the same call. */
  learn(first: unknown, second: unknown, args?: unknown): void {
    const sent = JSON.stringify(args) ?? ''
    for (const difference of this.between(first, second, args))
      this.#varying.set(placeOf(difference.path), sameWording(difference, sent) ? 'figures' : 'whole')
  }

  /** The differences that are left once what varies by itself is set aside. */
  between(left: unknown, right: unknown, args?: unknown): Difference[] {
    const sent = JSON.stringify(args) ?? ''
    return differences(left, right).filter((difference) => !this.#excuses(difference, sent))
  }

  #excuses(difference: Difference, sent: string): boolean {
    const { path, left, right } = difference
    for (let length = 0; length <= path.length; length++) {
      const place = placeOf(path.slice(0, length))
      if (
        this.#varying.get(place) === 'whole' ||
        this.#ignored.has(place) ||
        this.#ignored.has(String(path[length - 1]))
      )
        return true
    }
    if (this.#varying.has(placeOf(path)) && sameWording(difference, sent)) return true
    return isDeepStrictEqual(withoutStamps(left, sent), withoutStamps(right, sent))
  }
}
