import type { ParsedCall } from '../../harness/core/adapter.ts'
import type { Outcome } from '../../harness/core/call.ts'
import { isObject, parseJson, valueAt, type JsonObject, type Path } from '../../harness/core/json.ts'
import { speaksOfBadText } from '../../harness/lexicon/search.ts'
import { findRawError } from '../../harness/oracle/raw-errors.ts'
import { isRefusal } from '../../harness/oracle/refusals.ts'

/** Where a parser puts what it has read. */
export interface Layout {
  /** The list of calls, if it returns one. The other paths start at an item of it. */
  list?: Path
  name?: Path
  args: Path
  /** The arguments come back as JSON text. */
  asText: boolean
  /** Its answer to a well-formed call, where that wraps the arguments. */
  success?: unknown
}

export const plainLayout: Layout = { args: [], asText: false }

export type Answer =
  /** `saysError`: it has the form of a refusal, unless the arguments themselves have that form. */
  | { kind: 'calls'; calls: ParsedCall[]; saysError: boolean }
  | { kind: 'refusal' | 'nothing' | 'hang' | 'crash' | 'exception' | 'pollution' | 'withheld' }

/** Every part of a value, outermost first. */
function partsOf(value: unknown, path: Path = []): { path: Path; part: unknown }[] {
  const members = Array.isArray(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : []
  return [{ path, part: value }, ...members.flatMap(([step, item]) => partsOf(item, [...path, step]))]
}

/** Learns the layout from the answer to a well-formed call. Its values may be wrong: that is judged later. */
export function findLayout(result: unknown, args: JsonObject, name?: string): Layout | undefined {
  // A refusal, or a result with no call in it, often quotes what was sent.
  if (reportsError(result) && !reportsError(args)) return undefined
  const parts = partsOf(result)
  const hasTheKeys = (part: unknown): boolean =>
    isObject(part) && Object.keys(args).every((key) => Object.hasOwn(part, key))
  const found =
    parts.findLast(({ part }) => hasTheKeys(part)) ??
    parts.find(
      ({ part, path }) =>
        (name || path.length === 0) && typeof part === 'string' && hasTheKeys(parseJson(part)),
    )
  const named = parts.find(({ part }) => part === name)
  if (!found || (name !== undefined && !named)) return undefined

  const asText = typeof found.part === 'string'
  const success = found.path.length > 0 ? result : undefined
  if (name === undefined || !named) return { args: found.path, asText, success }
  const item = found.path.findLastIndex((step, at) => step === 0 && named.path[at] === 0) + 1
  const list = item > 0 ? found.path.slice(0, item - 1) : undefined
  return { list, name: named.path.slice(item), args: found.path.slice(item), asText, success }
}

/** A parser of calls may return one or several, whichever it did for the first. */
function itemsOf(result: unknown, { list = [], name }: Layout): unknown[] {
  if (!name) return [result]
  const found = valueAt(result, list)
  const isPair = typeof name[0] === 'number'
  return Array.isArray(found) && (!isPair || Array.isArray(found[0])) ? found : [found]
}

/** An exception that the runtime raised for a slip in the parser. An author's own TypeError has the author's words. */
function isSlip(outcome: Outcome): boolean {
  if (outcome.kind !== 'threw') return false
  const { errorName, text } = outcome
  if (/^(?:Attribute|Name|UnboundLocal|Reference)Error$/.test(errorName)) return true
  if (errorName === 'KeyError') return /^(?:'\S*'|-?\d+)$/.test(text)
  return /^(?:Type|Index)Error$/.test(errorName) && findRawError(text) !== undefined
}

export function readAnswer(outcome: Outcome, layout: Layout, skill: string, sent: string): Answer {
  if (outcome.kind === 'timed-out') return { kind: 'hang' }
  if (outcome.kind === 'crashed') return { kind: 'crash' }
  if (outcome.kind === 'withheld') return outcome
  if (outcome.kind !== 'ok') return { kind: isSlip(outcome) ? 'exception' : 'refusal' }
  if (outcome.flaw?.kind === 'polluted-prototype') return { kind: 'pollution' }

  const items = itemsOf(outcome.value, layout)
  const saysError = [outcome.value, ...items].some(reportsError)
  const calls: ParsedCall[] = []
  for (const item of items) {
    const name = layout.name ? valueAt(item, layout.name) : skill
    const written = valueAt(item, layout.args)
    if (written == null && (name == null || !layout.name)) continue
    const args = layout.asText && typeof written === 'string' ? parseJson(written) : written
    // Text that is still no JSON is refused by whatever reads it next.
    if (args === undefined && written !== undefined) return { kind: 'refusal' }
    calls.push({ name: name as string, arguments: args })
  }
  if (layout.success && !calls.some(hasData) && givesReason(outcome.value, layout.success, sent))
    return { kind: 'refusal' }
  if (calls.length > 0) return { kind: 'calls', calls, saysError }
  // With no call in it, any word of failure will do: `invalid_tool_calls: […]`, `state: 'failed-parse'`.
  return { kind: saysError || partsOf(outcome.value).some(mentionsFailure) ? 'refusal' : 'nothing' }
}

function hasData({ arguments: args }: ParsedCall): boolean {
  return isObject(args) && Object.keys(args).length > 0
}

/** Whether a slot that a success leaves empty now tells why: `(None, "Expected {")`, `[error, null]`, `{ reason }`. */
function givesReason(result: unknown, success: unknown, sent: string): boolean {
  const isTuple = Array.isArray(result)
  if (!isTuple && !isObject(result)) return false
  return Object.entries(result).some(([slot, now]) => {
    const before: unknown = Object(success)[slot]
    if (isTuple && before === true) return now === false
    if (isTuple && before === null && isObject(now)) return true
    // A piece of the text is the model's reply handed back, and no message.
    return !before && typeof now === 'string' && !sent.includes(now)
  })
}

function reportsError(value: unknown): boolean {
  // An Error inside a result arrives as {}.
  return (
    isRefusal(value) ||
    isObject(valueAt(value, ['error'])) ||
    isRefusal({ error: valueAt(value, ['errors']) })
  )
}

function mentionsFailure({ path, part }: { path: Path; part: unknown }): boolean {
  const isUnderSuchKey = path.some((step) => speaksOfBadText.test(String(step)))
  return typeof part === 'string' && part !== '' && (isUnderSuchKey || speaksOfBadText.test(part))
}
