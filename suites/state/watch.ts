import { setTimeout as sleep } from 'node:timers/promises'
import type { Call, Outcome } from '../../harness/core/call.ts'
import type { Side } from '../../harness/core/finding.ts'
import { isBusy } from '../../harness/oracle/classifier.ts'
import { dataOf } from '../../harness/oracle/data.ts'
import { readAll } from '../../harness/inference/read-backs/index.ts'
import { risesBetween } from './counters.ts'
import { bookkeeping, type IgnoreRule } from '../../harness/lexicon/ignore-rules.ts'
import { factsOf, surplus } from './facts.ts'
import type { StateContext } from './context.ts'

export interface Change {
  reader: string
  /** The facts that went, and those that came. */
  diff: [Side, Side]
  /** The steps, if nothing changed but integers that rose. */
  rises: number[]
}

/** `careful` waits between looks, so that a write which is still landing or a slow clock is not taken for a change. */
export type Pace = 'quick' | 'careful'

const carefulPauseMs = 150
/** So many careful looks outlast a second of the clock. */
const quietLooks = 8
const shownFacts = 12

/** A fact's place, or a line with its figures taken out. */
const shapeOf = (fact: string): string => /^[\w.[\]]+: /.exec(fact)?.[0] ?? fact.replace(/\w*\d\w*/g, '0')

function factsIn(outcome: Outcome, rule: IgnoreRule): string[] {
  return outcome.kind === 'ok' ? factsOf(dataOf(outcome), rule) : ['(fails)']
}

/** The facts that went and those that came. */
export function compare(before: Outcome, after: Outcome, rule: IgnoreRule): [string[], string[]] {
  if (before.text === after.text || isBusy(before) || isBusy(after)) return [[], []]
  const [then, now] = [factsIn(before, rule), factsIn(after, rule)]
  return [surplus(then, now), surplus(now, then)]
}

export function changeOf(reader: string, [went = [], came = []]: string[][]): Change {
  const side = (label: string, facts: string[]): Side => ({
    label,
    text: facts.slice(0, shownFacts).join('\n'),
  })
  return {
    reader,
    diff: [side(`${reader} before`, went), side(`${reader} after`, came)],
    rises: risesBetween(went, came),
  }
}

/** Notes what some reads show. The function that it returns reads again, and gives what changed since the last look. */
export async function watch(
  context: StateContext,
  reads: readonly Call[],
  pace: Pace,
  rule = bookkeeping,
): Promise<() => Promise<Change | undefined>> {
  const look = async (): Promise<Outcome[]> => {
    if (pace === 'careful') await sleep(carefulPauseMs)
    return readAll(context, reads)
  }
  // A first read may itself change something once, such as a flag that says "unread".
  if (pace === 'careful') await look()
  const earlier = await look()
  let last = await look()
  const flickers = last.map((answer, at) => compare(earlier[at] as Outcome, answer, rule).flat())
  const restless = flickers.map((facts) => new Set(facts.map(shapeOf)))
  const lookAgain = async (): Promise<Change[]> => {
    const before = last
    last = await look()
    return reads.flatMap(({ skill }, at) => {
      const sides = compare(before[at] as Outcome, last[at] as Outcome, rule).map((facts) =>
        facts.filter((fact) => !restless[at]?.has(shapeOf(fact))),
      )
      return sides.flat().length > 0 ? changeOf(skill, sides) : []
    })
  }
  const isSteady = ({ reader }: Change): boolean => !context.unsteady.has(reader)
  return async () => {
    const changes = await lookAgain()
    // A read that draws by lot or shows a clock goes on changing with no call in between.
    for (let looks = 0; pace === 'careful' && looks < quietLooks && changes.some(isSteady); looks++)
      for (const { reader } of await lookAgain()) context.unsteady.add(reader)
    const steady = changes.filter(isSteady)
    return steady.find(({ rises }) => rises.length === 0) ?? steady[0]
  }
}

/** What `attempt` finds, if it finds it again on new records and at a careful pace. */
export async function confirmed<Found>(
  attempt: (pace: Pace) => Promise<Found | undefined>,
): Promise<Found | undefined> {
  return (await attempt('quick')) && attempt('careful')
}

/** Like `confirmed`, and then once more in an instant, which a slow clock is unlikely to tick in. */
export async function confirmedByWatching<Found>(
  attempt: (pace: Pace) => Promise<Found | undefined>,
): Promise<Found | undefined> {
  const found = await confirmed(attempt)
  return found && (await attempt('quick')) && found
}
