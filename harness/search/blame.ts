import { basename } from 'node:path'
import { itemsOf, type Constant } from '../core/coverage.ts'
import type { Field } from '../core/inputs.ts'
import { forEachLeaf } from '../core/json.ts'
import { wordsOf } from '../evidence/text.ts'
import { contentOf } from '../sequence/index.ts'
import type { Mutator } from './mutator.ts'
import { slotsOf, type Slot } from './slots.ts'
import type { Entry } from './types.ts'

/** A refusal, read for what it finds fault with. */
export interface Blame {
  /** With what the library threw on the way. */
  text: string
  /** Its words, with a space on either side of each. */
  said: string
  names(field: Field): boolean
  /** The values that it repeats, or else those whose fields it names. */
  suspects: Slot[]
}

/** Whether the code looked the value up in a table, and it was there. */
export const wasFound = ({ comparisons = [] }: Entry, value: unknown): boolean =>
  comparisons.some(
    ({ kind, left, right }) =>
      kind === 'is-in' && left === value && itemsOf(right).includes(left as Constant),
  )

export function blameOf(mutator: Mutator, refused: Entry): Blame {
  // The keys of a refusal's own JSON say nothing.
  const parts: unknown[] = []
  forEachLeaf(contentOf(refused.outcome), (leaf, path) =>
    parts.push(typeof path.at(-1) === 'number' ? `'${leaf}'` : leaf),
  )
  const text = [...parts, ...(refused.thrown ?? [])].join('\n').slice(0, 1500)
  const said = ` ${wordsOf(text).join(' ')} `
  const names = ({ name }: Field): boolean =>
    said.includes(` ${wordsOf(name).join(' ')} `) || (/\p{Lo}/u.test(name) && text.includes(name))
  const slots = slotsOf(mutator, refused).filter(
    ({ value }) => value !== mutator.shared.scratch && !wasFound(refused, value),
  )
  const repeated = slots.filter(
    ({ value }) =>
      typeof value !== 'object' &&
      String(value).length > 2 &&
      text.includes(basename(String(value)).slice(-24)),
  )
  return {
    text,
    said,
    names,
    suspects: [...new Set([...repeated, ...slots.filter(({ field }) => names(field))])],
  }
}

/** Whether a refused call got past what had refused the call that it was to mend. */
export function gotFurther(mutator: Mutator, entry: Entry, before: Entry): boolean {
  const [now, then] = [entry, before].map((one) => ({
    lines: one.points?.length ?? 0,
    tests: one.comparisons?.length ?? 0,
    blamed: blameOf(mutator, one).suspects.map(({ field }) => field.path.join()),
  }))
  if (now!.lines !== then!.lines) return now!.lines > then!.lines && now!.tests >= then!.tests
  const changed = entry.changed?.join() ?? ''
  const isCleared = then!.blamed.includes(changed) && !now!.blamed.includes(changed) && now!.blamed.length > 0
  return isCleared || now!.tests > then!.tests
}
