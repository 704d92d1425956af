import { isDeepStrictEqual } from 'node:util'
import type { Call, Outcome } from '../core/call.ts'
import { forEachLeaf, isObject, mapStrings, valueAt, withValueAt } from '../core/json.ts'
import type { PlayedStep } from '../core/knowledge.ts'
import type { Case, Expectation } from '../core/settings/cases.ts'
import { preview } from '../evidence/text.ts'

const reference = /\{\{\s*([\w-]+)((?:\.[^.{}\s[\]]+|\[\d+\])*)\s*\}\}/g

/** Whether `actual` holds all of `expected`. Objects may have more properties; lists must be as long. */
function holds(actual: unknown, expected: unknown): boolean {
  if (Array.isArray(expected)) {
    return (
      Array.isArray(actual) &&
      actual.length === expected.length &&
      expected.every((item, at) => holds(actual[at], item))
    )
  }
  if (!isObject(expected)) return isDeepStrictEqual(actual, expected)
  return isObject(actual) && Object.entries(expected).every(([key, item]) => holds(actual[key], item))
}

function unmetExpectation(expect: Expectation, outcome: Outcome): string | undefined {
  const ended = outcome.kind === 'threw' ? 'refused' : outcome.kind
  if (ended !== expect.outcome)
    return `it was expected to end as ${expect.outcome}, but ended as ${outcome.kind}`
  const missing = expect.contains?.find(
    (text) => !outcome.text.includes(text) && !outcome.text.includes(JSON.stringify(text).slice(1, -1)),
  )
  if (missing !== undefined) return `the answer does not contain ${preview(missing)}`
  if (expect.matches && !new RegExp(expect.matches).test(outcome.text))
    return `the answer does not match /${expect.matches}/`
  if (expect.result !== undefined && !holds('value' in outcome ? outcome.value : undefined, expect.result)) {
    return `the result does not hold ${preview(expect.result, 200)}`
  }
  return undefined
}

const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value))

/** Fills in `{{NAME.path}}`. A name that no earlier step took is ordinary text. */
function fillReferences(args: unknown, results: Map<string, unknown>, missing: string[]): unknown {
  const lookUp = ([whole, name = '', path = '']: string[]): unknown => {
    if (!results.has(name)) return whole
    const value = valueAt(results.get(name), path.split(/[.[\]]/).filter(Boolean))
    if (value === undefined) missing.push(whole ?? '')
    return value
  }
  return mapStrings(args, (text) => {
    const [first] = text.matchAll(reference)
    return first?.[0] === text
      ? lookUp(first)
      : text.replace(reference, (...match: string[]) => asText(lookUp(match)))
  })
}

/** Runs a case's steps in order, and stops at the first that is withheld or falls short. */
export async function playCase(
  { steps }: Case,
  send: (call: Call) => Promise<Outcome>,
): Promise<PlayedStep[]> {
  const results = new Map<string, unknown>()
  const played: PlayedStep[] = []
  for (const step of steps) {
    const missing: string[] = []
    const call = { skill: step.skill, args: fillReferences(step.args, results, missing) }
    const previous = played.at(-1)
    if (previous && missing.length > 0) {
      previous.unmet = `the next step needs ${missing[0]}, which no result holds`
      break
    }
    const outcome = await send(call)
    const unmet =
      step.expect && outcome.kind !== 'withheld' ? unmetExpectation(step.expect, outcome) : undefined
    played.push({ step, call, outcome, unmet })
    if (unmet || outcome.kind === 'withheld') break
    if (step.as) results.set(step.as, 'value' in outcome ? outcome.value : undefined)
  }
  return played
}

/** Whether the user wrote these very arguments, with references standing for any value. */
export function isStepOf({ steps }: Case, call: Call): boolean {
  const names = new Set(steps.map((step) => step.as))
  const refers = (text: string): boolean => [...text.matchAll(reference)].some(([, name]) => names.has(name))
  const filledFromCall = (args: unknown): unknown => {
    let filled = args
    forEachLeaf(args, (leaf, path) => {
      if (typeof leaf === 'string' && refers(leaf))
        filled = withValueAt(filled, path, valueAt(call.args, path))
    })
    return filled
  }
  return steps.some(
    ({ skill, args }) => skill === call.skill && isDeepStrictEqual(filledFromCall(args), call.args),
  )
}
