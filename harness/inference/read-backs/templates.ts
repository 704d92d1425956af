import type { Call, Outcome } from '../../core/call.ts'
import type { EarlierCall } from '../../core/finding.ts'
import { valueAt, withValueAt, type JsonObject } from '../../core/json.ts'
import { isIdentifier, parseKey } from '../names.ts'
import { isFragment } from '../new-records.ts'
import { valuesInArguments, valuesInResult, type ExtractedValue } from '../extraction.ts'
import { markersIn } from './markers.ts'
import type { Binding, CallTemplate, Draft, ReadBackContext, View, Write } from './types.ts'

const idsByOutcome = new WeakMap<Outcome, ExtractedValue[]>()

/** The ids in a write's answer, one for each key. In a list of records, only the one with its marker counts. */
export function idsIn({ call, outcome, marks }: Write): ExtractedValue[] {
  if (outcome.kind !== 'ok') return []
  const ids = idsByOutcome.get(outcome) ?? findIds(call, outcome.value, [...marks.values()])
  idsByOutcome.set(outcome, ids)
  return ids
}

function findIds({ args }: Call, answer: unknown, markers: readonly string[]): ExtractedValue[] {
  const holdsMarker = ({ holder }: ExtractedValue): boolean => {
    const text = JSON.stringify(holder)?.toLowerCase() ?? ''
    return markers.some((marker) => text.includes(marker))
  }
  const sent = valuesInArguments(args)
  // A record's own `id` lies above those of the things that it refers to.
  return valuesInResult(answer)
    .filter(({ key }) => isIdentifier(parseKey(key).head) || /^(path|file|filename|uri)$/i.test(key))
    .filter((id) => !isFragment(id, sent))
    .filter((id) => id.path.every((step) => typeof step === 'string') || holdsMarker(id))
    .toSorted((a, b) => Number(holdsMarker(b)) - Number(holdsMarker(a)) || a.path.length - b.path.length)
    .filter(({ key }, at, all) => all.findIndex((other) => other.key === key) === at)
}

function valueFrom(write: Draft | Write, source: Binding['source']): unknown {
  if (source.from === 'arguments') {
    const value = valueAt(write.call.args, source.path)
    if (typeof value !== 'string' || !source.part) return value
    return source.part === 'day' ? value.slice(0, 10) : value.split(' ', 1)[0]
  }
  if (!('outcome' in write) || write.outcome.kind !== 'ok') return undefined
  if (source.from === 'result') return valueAt(write.outcome.value, source.path)
  return idsIn(write).find(({ key }) => key === source.key)?.value
}

/** The call that the template makes on this write, unless the write lacks a value that it needs. */
export function callFor(
  context: ReadBackContext,
  template: CallTemplate,
  write: Draft | Write,
): Draft['call'] | undefined {
  const inputs = context.inputs(template.skill)
  let args: unknown = template.args
  for (const { path, source } of template.bindings) {
    const value = valueFrom(write, source)
    if (value === undefined) return undefined
    // An id may come as a number and be taken as text, or the other way round.
    const types = inputs.fields.find((field) => field.path.join() === path.join())?.types ?? []
    const spelling =
      types.length === 0 || types.includes(typeof value)
        ? value
        : types.includes('string')
          ? String(value)
          : Number(value)
    args = withValueAt(args, path, spelling)
  }
  return inputs.isValid(args) ? { skill: template.skill.name, args: args as JsonObject } : undefined
}

const notAsked: Outcome = { kind: 'withheld', text: 'the write gave no value to read it by' }

/** An outcome for each call. The same call is made once. */
export async function readAll(
  { library }: ReadBackContext,
  calls: readonly (Call | undefined)[],
): Promise<Outcome[]> {
  const keys = calls.map((call) => call && JSON.stringify(call))
  const distinct = new Map(calls.flatMap((call, at) => (call ? [[keys[at], call] as const] : [])))
  const outcomes = await library.callEach([...distinct.values()])
  const byKey = new Map([...distinct.keys()].map((key, at) => [key, outcomes[at]]))
  return keys.map((key) => byKey.get(key) ?? notAsked)
}

/** Whether the view's answer holds every marker of the write that it can show. */
export function shows(view: View, { marks }: Draft, answer: Outcome): boolean {
  const counts = markersIn(answer)
  const visible = [...marks].filter(([field]) => view.echoes.has(field))
  return (
    visible.length > 0 &&
    visible.every(([field, marker]) => (counts.get(marker) ?? 0) > (view.echoes.get(field) ?? 0))
  )
}

/** The calls that make this write again, for a reproduction. */
export function historyOf(write: Write): EarlierCall[] {
  return [...write.before, { ...write.call, yields: idsIn(write).map(({ key, value }) => ({ key, value })) }]
}
