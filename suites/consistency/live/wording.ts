import type { Exchange } from '../../../harness/core/call.ts'
import { forEachLeaf, placeOf, valueAt, type Path } from '../../../harness/core/json.ts'
import { escapeRegExp } from '../../../harness/evidence/text.ts'
import { isEmptyResult } from '../../../harness/oracle/classifier.ts'
import {
  fitsPattern,
  type Variation,
  type Bindings,
  type Difference,
} from '../../../harness/oracle/comparer/index.ts'

interface Leaf {
  path: Path
  value: string | number
}

/** An app's answer, cut into its own words and the values of the library's that it shows. */
type Template = (string | Leaf)[]

/** A value that the words should show and do not. If it is `sure`, they show another one in its place. */
export interface Omission extends Difference {
  sure: boolean
}

const mostTemplates = 24
/** Longer answers are lists, whose words change with each item. */
const longestTemplate = 600
const capture = '{id:1}'

export const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim()
const withoutSpaces = (text: string): string => text.replace(/\s+/g, '')
const withoutFigures = (text: string): string => text.replace(/\w*\d(?:[\w.:+-]*\w)?/g, '{word}')
const within = (pattern: string): string => `{text}${pattern}{text}`

/** Finds the value whole, so that 30 is not found in 130 or 09:30. */
const finder = (value: string | number): RegExp =>
  new RegExp(String.raw`(?<!\w|\d[.:,-])${escapeRegExp(squeezed(String(value)))}(?!\w|[.:,-]\d)`)

function leavesOf(value: unknown): Leaf[] {
  const leaves: Leaf[] = []
  forEachLeaf(value, (leaf, path) => {
    if (typeof leaf === 'string' || typeof leaf === 'number') leaves.push({ path, value: leaf })
  })
  return leaves
}

function isSaid({ value }: Leaf, words: string): boolean {
  if (typeof value === 'number') return finder(value).test(words)
  // Words such as Python's repr write a line break or a quote with a backslash.
  return /[\\\p{C}'"]/u.test(value) || withoutSpaces(words).includes(withoutSpaces(value))
}

function templateOf(words: string, leaves: Leaf[]): Template {
  const longestFirst = leaves
    .filter(({ value }) => String(value).trim() !== '')
    .sort((one, other) => String(other.value).length - String(one.value).length)
  return longestFirst.reduce<Template>(
    (parts, leaf) =>
      parts.flatMap((part) =>
        typeof part === 'string'
          ? part.split(finder(leaf.value)).flatMap((text, at) => (at > 0 ? [leaf, text] : [text]))
          : [part],
      ),
    [words],
  )
}

const isSlot = (part: string | Leaf): part is Leaf => typeof part !== 'string'
const keyOf = ({ path }: Leaf): string => JSON.stringify(path)

/** An app may round a number, group its digits, or leave out its sign. */
function isRenderingOf(shown: number, value: number): boolean {
  return Math.abs(Math.abs(shown) - Math.abs(value)) < Math.max(1, Math.abs(value) / 100)
}

/** Learns, for one skill on one platform, which parts of the library's result the app's words show, and where. */
export class Wording {
  readonly #variation: Variation
  readonly #templates: Template[] = []
  /** By place, the different values that the words have shown. */
  readonly #shown = new Map<string, Set<unknown>>()
  readonly #successes = new Set<string>()
  /** The places that the first answer showed. Later ones show more by chance. */
  #usual: Set<string> | undefined

  constructor(variation: Variation) {
    this.#variation = variation
  }

  /** Takes the app's words for a call that the library answered with a success. */
  noteSuccess({ outcome }: Exchange, words: string): void {
    const leaves = leavesOf('value' in outcome && outcome.value)
    if (!isEmptyResult(outcome) && words.length <= longestTemplate && templateOf(words, leaves).some(isSlot))
      this.#successes.add(withoutFigures(words))
  }

  /** Whether the app has said just this, figures aside, of a success. */
  readsAsSuccess(words: string): boolean {
    return this.#successes.has(withoutFigures(words))
  }

  omissions({ call, outcome }: Exchange, words: string): Omission[] {
    const result = 'value' in outcome ? outcome.value : undefined
    const pattern = this.#variation.patternOf(result, call.args)
    const leaves = leavesOf(result)
    const unsaid = leaves.filter((leaf) => !isSaid(leaf, words))
    this.#usual ??= new Set(leaves.filter((leaf) => !unsaid.includes(leaf)).map(({ path }) => placeOf(path)))
    const found = unsaid.flatMap((leaf): Omission[] => {
      const { path, value } = leaf
      const masked = valueAt(pattern, path)
      if (typeof masked === 'string' && isMisquoted(masked, words))
        return [{ path, left: value, right: words, sure: true }]
      if (masked !== value) return []
      const other = this.#shownInstead(leaf, leaves, unsaid, words)
      if (other !== undefined) return [{ path, left: value, right: other, sure: true }]
      return this.#usual?.has(placeOf(path)) ? [{ path, left: value, right: undefined, sure: false }] : []
    })
    if (!found.some(({ sure }) => sure)) this.#learn(words, leaves)
    return found
  }

  #learn(words: string, leaves: Leaf[]): void {
    if (words.length > longestTemplate) return
    const template = templateOf(words, leaves)
    for (const slot of template.filter(isSlot))
      this.#shown.set(keyOf(slot), (this.#shown.get(keyOf(slot)) ?? new Set()).add(slot.value))
    if (this.#templates.length < mostTemplates) this.#templates.push(template)
  }

  /** What stands where an earlier answer of the same words had this place's value, if that cannot be a form of it. */
  #shownInstead(leaf: Leaf, leaves: Leaf[], unsaid: Leaf[], words: string): string | number | undefined {
    const { value } = leaf
    for (const template of words.length > longestTemplate ? [] : this.#templates) {
      const slots = template.filter(isSlot)
      const slot = slots.find((one) => keyOf(one) === keyOf(leaf))
      if (!slot || typeof slot.value !== typeof value) continue
      const filled = template.map((part) => {
        if (!isSlot(part)) return withoutFigures(part)
        if (part === slot) return typeof value === 'number' ? capture : squeezed(String(slot.value))
        const now = leaves.find((one) => keyOf(one) === keyOf(part))
        return now && finder(now.value).test(words) ? squeezed(String(now.value)) : '{text}'
      })
      const bindings: Bindings = new Map()
      if (!fitsPattern(filled.join(''), words, bindings)) continue
      const shown =
        typeof value === 'number' ? Number(bindings.get(capture)?.replace(/,(?=\d{3})/g, '')) : slot.value
      const isOther =
        typeof value === 'number'
          ? Number.isFinite(shown) && !isRenderingOf(Number(shown), value)
          : !value.toLowerCase().includes(String(shown).toLowerCase())
      if (isOther && this.#isSlotCertain(slot, slots, unsaid)) return shown
    }
    return undefined
  }

  /** The words may have held a value by chance: as one of their own, or as a piece of a date that they spell out. */
  #isSlotCertain(slot: Leaf, slots: Leaf[], unsaid: Leaf[]): boolean {
    if (this.#shown.get(keyOf(slot))!.size > 1) return true
    const text = String(slot.value)
    const asPiece = new RegExp(String.raw`(?<!\d)0*${escapeRegExp(text)}(?!\d)`)
    if (unsaid.some((other) => keyOf(other) !== keyOf(slot) && asPiece.test(String(other.value))))
      return false
    const missed = new Set(slots.map(keyOf).filter((key) => unsaid.some((other) => keyOf(other) === key)))
    return Buffer.byteLength(text) > (typeof slot.value === 'number' ? 1 : 3) || missed.size > 1
  }
}

/** Whether the words hold one of the library's sentences, with other figures in it than those that cannot vary. */
function isMisquoted(masked: string, words: string): boolean {
  const sentence = squeezed(masked)
  const letters = withoutFigures(sentence).replace(/\{\w+\}|\P{L}/gu, '')
  if (
    Buffer.byteLength(letters) < 12 ||
    sentence.length > longestTemplate ||
    words.length > 2 * longestTemplate
  )
    return false
  const fits = (pattern: string): boolean => fitsPattern(within(pattern), words, new Map())
  return !fits(sentence) && fits(withoutFigures(sentence))
}
