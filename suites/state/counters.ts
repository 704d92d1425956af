// A number that only rises may be the library's own tally of calls, whatever its name.
import type { Call } from '../../harness/core/call.ts'
import { forEachLeaf } from '../../harness/core/json.ts'

const figure = /(?<![\w.])-?\d+(?:\.\d+)?/g
const { compare: byNumber } = new Intl.Collator('en', { numeric: true })

const figuresIn = (facts: string): number[] => (facts.match(figure) ?? []).map(Number)

/** By how much each integer rose, if that is all that tells the facts apart. Otherwise there are no steps. */
export function risesBetween(went: readonly string[], came: readonly string[]): number[] {
  const [then = '', now = ''] = [went, came].map((facts) => facts.toSorted(byNumber).join('\n'))
  if (then.replace(figure, '0') !== now.replace(figure, '0')) return []
  const earlier = figuresIn(then)
  const steps = figuresIn(now)
    .map((value, at) => value - (earlier[at] as number))
    .filter((step) => step !== 0)
  return steps.every((step) => Number.isInteger(step) && step > 0) ? steps : []
}

/** A warning for a change that is only a rise, unless the call asked for just so many. A 1 would match by chance. */
export function severityOf({ rises }: { rises: number[] }, { args }: Call): 'error' | 'warning' {
  let isAsked = false
  forEachLeaf(args, (leaf) => (isAsked ||= rises.some((step) => step > 1 && step === leaf)))
  return rises.length === 0 || isAsked ? 'error' : 'warning'
}
