// What reads show of marked records.
import type { Call, Outcome } from '../../harness/core/call.ts'
import type { Field } from '../../harness/core/inputs.ts'
import { forEachLeaf, isObject, type JsonObject, valueAt } from '../../harness/core/json.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { wordsOf } from '../../harness/evidence/text.ts'
import { wordsFor } from '../../harness/inference/effects.ts'
import type { ExtractedValue } from '../../harness/inference/extraction.ts'
import { nounsOf, parseKey } from '../../harness/inference/names.ts'
import {
  callFor,
  type CallTemplate,
  type Draft,
  idsIn,
  markersIn,
  readAll,
  type Survey,
  type View,
  type Write,
} from '../../harness/inference/read-backs/index.ts'
import { namesHistory } from '../../harness/lexicon/fields.ts'
import { isBusy } from '../../harness/oracle/classifier.ts'
import { dataOf } from '../../harness/oracle/data.ts'
import type { Failure, StateContext } from './context.ts'

/** One read, aimed at one write. */
export interface Reading<Template = View> {
  view: Template
  write: Write
  call: Call
  answer: Outcome
}

export async function read<Template extends CallTemplate>(
  context: StateContext,
  views: readonly Template[],
  writes: readonly Write[],
): Promise<Reading<Template>[]> {
  const reads = views.flatMap((view) =>
    writes.flatMap((write) =>
      [callFor(context, view, write) ?? []].flat().map((call) => ({ view, write, call })),
    ),
  )
  const answers = await readAll(
    context,
    reads.map(({ call }) => call),
  )
  return reads.map((one, at) => ({ ...one, answer: answers[at]! }))
}

/** A record of what was tried is meant to grow with every call, unless it is the very thing that `writer` keeps. */
export function isAuditLog(reader: Skill, writer?: Skill): boolean {
  const kept = writer ? wordsFor(writer).join(' ') : ''
  return [...wordsOf(reader.name), ...nounsOf(reader)].some(
    (word) => namesHistory.test(word) && !kept.includes(word.replace(/s$/, '')),
  )
}

/** The records as they are now. There are no readings while the library asks for patience. */
export async function readRecords(
  context: StateContext,
  { skill, views }: Survey,
  ...writes: Write[]
): Promise<Reading[]> {
  const readings = await read(
    context,
    views.filter((view) => !isAuditLog(view.skill, skill)),
    writes,
  )
  return readings.some(({ answer }) => isBusy(answer)) ? [] : readings
}

/** The reads that show the writer's text or a number that it moves. */
export const templatesOf = ({ gauges }: StateContext, { skill, views }: Survey): CallTemplate[] => [
  ...views,
  ...(gauges.get(skill.name) ?? []),
]

/** The calls in which a change to this write's data would show. */
export function readsOf(context: StateContext, writer: Survey, write: Draft | Write): Call[] {
  return templatesOf(context, writer)
    .filter(({ skill }) => !isAuditLog(skill, writer.skill))
    .flatMap((template) => callFor(context, template, write) ?? [])
}

/** The view with one of its reader's options set, which may read by other code. */
export type ViewWithOption = View & { option?: Field }

const maxOptions = 24
const generous = 1000

function optionValuesOf({ types, schema }: Field): unknown[] {
  if (Array.isArray(schema.enum)) return schema.enum.slice(0, 4)
  if (types.includes('boolean')) return [true, false]
  if (!types.includes('integer') && !types.includes('number')) return []
  return [Math.min(Number(schema.maximum ?? generous), generous), schema.minimum ?? 0]
}

/** Each view as it is, and then with each option in turn. */
export function withOptions(context: StateContext, views: readonly View[]): ViewWithOption[] {
  const varied = views.flatMap((view) => {
    const inputs = context.inputs(view.skill)
    const all = inputs.fields
      .filter(
        ({ path }) => path.length === 1 && !view.bindings.some((binding) => binding.path[0] === path[0]),
      )
      .flatMap((option) =>
        optionValuesOf(option)
          .filter((value) => value !== valueAt(view.args, option.path))
          .map((value) => inputs.withField(view.args, option.path, value))
          .filter((args) => args !== undefined)
          .map((args) => ({ ...view, args, option })),
      )
    if (all.length > maxOptions)
      context.notChecked({
        skill: view.skill.name,
        reason: `text was read back with only ${maxOptions} of the ${all.length} settings of its options`,
      })
    return all.slice(0, maxOptions)
  })
  return [...views, ...varied]
}

/** Whether the answer holds the marker of this field, and not merely because it was asked for it. */
export function holds({ view, call, answer }: Reading, field: Field, marker: string | undefined): boolean {
  if (marker === undefined) return false
  const wasAsked = JSON.stringify(call.args).toLowerCase().includes(marker)
  return (markersIn(answer).get(marker) ?? 0) > (wasAsked ? (view.echoes.get(field) ?? Infinity) : 0)
}

/** The fields of the write that one of the readings shows. */
export function shownOf(readings: readonly Reading[], { marks }: Write): Field[] {
  return [...marks.keys()].filter((field) =>
    readings.some((reading) => holds(reading, field, marks.get(field))),
  )
}

export const isShown = (readings: readonly Reading[], write: Write): boolean =>
  shownOf(readings, write).length > 0

/** What the answer says about the record with this marker: its object, or its line in a list. */
export function entryIn(outcome: Outcome, marker: string): unknown {
  const holdsMarker = (value: unknown): value is string =>
    typeof value === 'string' && value.toLowerCase().includes(marker)
  const search = (value: unknown): unknown => {
    if (holdsMarker(value)) {
      // In a list, a line's number changes when another record goes.
      const isList = /zq[a-z]{7}/i.test(value.toLowerCase().replaceAll(marker, ''))
      return isList
        ? value
            .split('\n')
            .find(holdsMarker)
            ?.replace(/^\W*\d+/, '')
        : value
    }
    if (isObject(value) && Object.values(value).some((inner) => holdsMarker(inner) && !inner.includes('\n')))
      return value
    for (const [key, inner] of typeof value === 'object' ? Object.entries(value ?? {}) : []) {
      const found = holdsMarker(key) ? { inner } : search(inner)
      if (found !== undefined) return found
    }
    return undefined
  }
  return search(dataOf(outcome))
}

/** The record as an object, from each reading that gives it so. */
export function objectsOf(readings: readonly Reading[], write: Write): (Reading & { object: JsonObject })[] {
  return readings.flatMap((reading) => {
    const [field] = shownOf([reading], write)
    const object = field && entryIn(reading.answer, write.marks.get(field)!)
    return isObject(object) ? { ...reading, object } : []
  })
}

/** Whether the write was sent one of these values. */
export function mentions({ call }: Draft, values: readonly unknown[]): boolean {
  let found = false
  forEachLeaf(call.args, (leaf) => (found ||= values.map(String).includes(String(leaf))))
  return found
}

/** The id that the write gave its record, and not that of a parent, a batch or the request. */
export function ownIdOf(write: Write): ExtractedValue | undefined {
  const made = nounsOf({ name: write.call.skill })
  return idsIn(write).find(
    ({ key, value }) => parseKey(key).nouns.every((noun) => made.includes(noun)) && !mentions(write, [value]),
  )
}

/** The id that the write was answered with, if a read gives the record as an object with that id. */
export function storedIdOf(readings: readonly Reading[], write: Write): unknown {
  const id = ownIdOf(write)
  return id && objectsOf(readings, write).some(({ object }) => object[id.key] === id.value)
    ? id.value
    : undefined
}

/** The part of a failure that lays it on the read, and not on the write before it. */
export const blaming = ({ call, answer }: Reading): Partial<Failure> => ({
  skill: call.skill,
  input: call.args,
  observed: answer.text,
})
