import type { Call, Outcome } from '../../../harness/core/call.ts'
import type { FindingDraft } from '../../../harness/core/finding.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { forEachLeaf, isObject, type JsonObject } from '../../../harness/core/json.ts'
import { nounsOf, parseKey } from '../../../harness/inference/names.ts'
import type { ExtractedValue } from '../../../harness/inference/extraction.ts'
import { idsIn } from '../../../harness/inference/read-backs/templates.ts'
import {
  callFor,
  readAll,
  type Survey,
  type View,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import { markersIn } from '../../../harness/inference/read-backs/markers.ts'
import { isBusy } from '../../../harness/oracle/classifier.ts'
import { eventually } from '../eventually.ts'
import type { Code } from '../codes.ts'
import { entryIn } from '../facts.ts'
import { isDiary } from '../fixture.ts'
import type { StateContext } from '../context.ts'
import type { Pace } from '../watch.ts'

export type Finding = FindingDraft<Code>

/** Makes records of its own, acts on them, and says what went wrong. */
export type Experiment = (pace: Pace) => Promise<Finding | undefined>

export interface Reading {
  view: View
  call: Call
  answer: Outcome
}

/** Each of the pair's reads, aimed at each write. There are none while the library asks for patience. */
export async function readRecords(
  context: StateContext,
  pair: Survey,
  writes: readonly Write[],
): Promise<Reading[]> {
  const reads = pair.views
    .filter(({ skill }) => !isDiary(skill, pair.skill))
    .flatMap((view) =>
      writes.flatMap((write) => callFor(context, view, write) ?? []).map((call) => ({ view, call })),
    )
  const answers = await readAll(
    context,
    reads.map(({ call }) => call),
  )
  return answers.some(isBusy) ? [] : reads.map((read, at) => ({ ...read, answer: answers[at] as Outcome }))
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

/** The record as an object, from each reading that gives it so. */
export function objectsOf(readings: readonly Reading[], write: Write): [Reading, JsonObject][] {
  return readings.flatMap((reading) => {
    const [field] = shownOf([reading], write)
    const entry = field && entryIn(reading.answer, write.marks.get(field) as string)
    return isObject(entry) ? [[reading, entry] as [Reading, JsonObject]] : []
  })
}

/** Whether the write was sent one of these values. */
export function mentions({ call }: Write, values: readonly unknown[]): boolean {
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

/** What `judge` finds. At a careful pace it must last, since a store may take a moment to show a write. */
export function lasting<Found>(
  pace: Pace,
  judge: () => Promise<Found | undefined>,
): Promise<Found | undefined> {
  return pace === 'quick' ? judge() : eventually(judge, (found) => (found ? 1 : 0))
}

/** The part of a finding that blames a write, with what a read answered afterwards. */
export function blaming(
  { call, before }: Write,
  { answer }: Pick<Reading, 'answer'>,
): Omit<Finding, 'code' | 'message'> {
  return { skill: call.skill, input: call.args, observed: answer.text, reproduction: { before } }
}
