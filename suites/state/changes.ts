// Whether a call has changed what reads show.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Call, Outcome } from '../../harness/core/call.ts'
import type { FileChange } from '../../harness/core/effects.ts'
import type { Side } from '../../harness/core/finding.ts'
import { forEachLeaf, placeOf, valueAt } from '../../harness/core/json.ts'
import { watchDataFiles } from '../../harness/inference/files.ts'
import { readAll } from '../../harness/inference/read-backs/index.ts'
import { bookkeeping, type IgnoreRule } from '../../harness/lexicon/ignore-rules.ts'
import { isBusy } from '../../harness/oracle/classifier.ts'
import { Variation } from '../../harness/oracle/comparer/index.ts'
import { dataOf } from '../../harness/oracle/data.ts'
import type { Failure, StateContext } from './context.ts'
import type { TestCase } from './test-case.ts'

/** The facts, each `place: value`, that went and those that came. */
export interface Change {
  went: string[]
  came: string[]
}

export interface SeenChange extends Change {
  reader: string
}

/** A write that set the records up may still be landing for this long. */
const settleMs = 100
/** A read that draws by lot gives itself away within so many looks. */
const quietLooks = 16
const shownFacts = 12
const figure = /(?<![\w.])-?\d+(?:\.\d+)?/g
const { compare: byNumber } = new Intl.Collator('en', { numeric: true })

/** The values and lines by their place, in a fixed order, since the order of a list is no data. Prose has its words for a place. */
function factsOf(data: unknown, rule: IgnoreRule): Record<string, string[]> {
  const facts = new Map<string, string[]>()
  forEachLeaf(data, (leaf, path) => {
    if (path.some((step) => typeof step === 'string' && rule.covers(step))) return
    // A timestamp that is set for the first time is no more of a change than one that moves on.
    for (const line of rule.from(String(leaf ?? '')).match(/^.*\S.*$/gm) ?? []) {
      const place = placeOf(path) || line.replace(/\w*\d\w*/g, '0')
      if (!facts.has(place)) facts.set(place, [])
      facts.get(place)!.push(path.length > 0 ? `${place}: ${line}` : line)
    }
  })
  return Object.fromEntries([...facts].map(([place, values]) => [place, values.sort()]))
}

/** The items of one list that the other does not match. */
function surplus(facts: readonly string[], others: readonly string[]): string[] {
  const unmatched = new Map<string, number>()
  for (const fact of others) unmatched.set(fact, (unmatched.get(fact) ?? 0) + 1)
  return facts.filter((fact) => unmatched.set(fact, (unmatched.get(fact) ?? 0) - 1).get(fact)! < 0)
}

export function changeBetween(
  before: unknown,
  after: unknown,
  rule: IgnoreRule,
  variation = new Variation(),
): Change | undefined {
  const [then, now] = [factsOf(before, rule), factsOf(after, rule)]
  const places = [...new Set(variation.between(then, now).map(({ path }) => String(path[0])))]
  const [was = [], is = []] = [then, now].map((facts) =>
    places.flatMap((place) => (valueAt(facts, [place]) ?? []) as string[]),
  )
  const [went, came] = [surplus(was, is), surplus(is, was)]
  return went.length + came.length > 0 ? { went, came } : undefined
}

/** What a read is taken to show when it does not succeed. */
export const fails = '(fails)'

const contentOf = (outcome: Outcome): unknown => (outcome.kind === 'ok' ? dataOf(outcome) : fails)

export function changeInAnswer(
  before: Outcome,
  after: Outcome,
  rule: IgnoreRule,
  variation?: Variation,
): Change | undefined {
  if (before.text === after.text || isBusy(before) || isBusy(after)) return undefined
  return changeBetween(contentOf(before), contentOf(after), rule, variation)
}

/** By how much each integer rose, if that is all that changed. It may be the library's own tally of calls, whatever its name. */
export function risesIn({ went, came }: Change): number[] {
  const [then = '', now = ''] = [went, came].map((facts) => facts.toSorted(byNumber).join('\n'))
  if (then.replace(figure, '0') !== now.replace(figure, '0')) return []
  const earlier = then.match(figure) ?? []
  const steps = (now.match(figure) ?? [])
    .map((value, at) => Number(value) - Number(earlier[at]))
    .filter(Boolean)
  return steps.every((step) => Number.isInteger(step) && step > 0) ? steps : []
}

/** A mere rise is a warning, unless the call asked for just so many. A 1 would match by chance. */
export function describeChange(change: SeenChange, { args }: Call): Pick<Failure, 'severity' | 'diff'> {
  const rises = risesIn(change)
  let isAsked = false
  forEachLeaf(args, (leaf) => (isAsked ||= rises.some((step) => step > 1 && step === leaf)))
  const side = (when: string, facts: string[]): Side => ({
    label: `${change.reader} ${when}`,
    text: facts.slice(0, shownFacts).join('\n'),
  })
  return {
    severity: rises.length === 0 || isAsked ? 'error' : 'warning',
    diff: [side('before', change.went), side('after', change.came)],
  }
}

/** Learns what varies by itself in some reads. The function that it returns gives what else has changed since the last look. */
export async function watch(
  { context, isPatient }: TestCase,
  reads: readonly Call[],
  rule = bookkeeping,
): Promise<() => Promise<SeenChange | undefined>> {
  const look = (): Promise<Outcome[]> => readAll(context, reads)
  // A first read may itself change something once, such as a flag that says "unread".
  if (isPatient) await look().then(() => sleep(settleMs))
  const earlier = await look()
  let last = await look()
  let lookedAt = performance.now()
  const variations = last.map((answer, at) => {
    const variation = new Variation()
    if (answer.text !== earlier[at]!.text)
      variation.learn(factsOf(contentOf(earlier[at]!), rule), factsOf(contentOf(answer), rule))
    return variation
  })
  const lookAgain = async (): Promise<SeenChange[]> => {
    const before = last
    last = await look()
    lookedAt = performance.now()
    return reads.flatMap(({ skill }, at) => {
      const change = changeInAnswer(before[at]!, last[at]!, rule, variations[at])
      return change ? { ...change, reader: skill } : []
    })
  }
  return async () => {
    const callMs = performance.now() - lookedAt
    let changes = await lookAgain()
    for (let looks = 0; isPatient && looks < quietLooks && changes.length > 0; looks++) {
      // A clock that moved during the call moves again in twice the time.
      await sleep((2 * callMs) / quietLooks)
      for (const { reader } of await lookAgain()) {
        changes = changes.filter((change) => change.reader !== reader)
        context.notChecked({
          skill: reader,
          reason: 'its answer changes by itself, so it was not watched for side effects',
        })
      }
    }
    return changes.find((change) => risesIn(change).length === 0) ?? changes[0]
  }
}

/** What the work leaves behind, whether or not a read shows it. */
export async function withEffects<Result>(
  context: StateContext,
  work: () => Promise<Result>,
): Promise<{ result: Result; files: FileChange[]; requests: { method: string; url: string }[] }> {
  const { result, requests } = await context.instruments.upstreams.record(() => watchDataFiles(context, work))
  return { ...result, requests }
}
