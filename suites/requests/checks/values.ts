import { placeOf, valueAt } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { namesOffset, namesPageNumber } from '../../../harness/lexicon/requests.ts'
import { stringifiedValue } from '../../../harness/lexicon/runtimes.ts'
import { isPlaceOf, nameOf, wordsIn } from '../names.ts'
import type { Variation } from '../prober.ts'
import { choicesOf, type Flow, type Analysis } from '../flows.ts'
import { report, type SentLeaf, slotOf } from '../capture.ts'

const blank = /^(?:null|None)$/

const spelling = (value: unknown): string => String(value).toLowerCase()

function distortion({ field }: Flow, variation: Variation, leaf: SentLeaf): { isSure: boolean } | undefined {
  const { value } = variation
  if (spelling(leaf.value) === spelling(value)) return undefined
  const gap = Number(leaf.value) - Number(value)
  if (field.role === 'id')
    return Math.abs(gap) === 1 && variation.changed.includes(leaf)
      ? { isSure: Number(value) > 1000 && /\bid$/.test(wordsIn(field)) }
      : undefined
  if (!isPlaceOf(field, leaf, variation)) return undefined
  const choices = choicesOf(field).map(spelling)
  // One choice that is sent as another may be an alias or a fallback. Two that change places are not.
  if (choices.length > 0) return choices.includes(spelling(leaf.value)) ? { isSure: false } : undefined
  // A page may be counted from 0, and one more record shows whether there is a next page.
  return typeof value === 'number' && Math.abs(gap) === 1 ? { isSure: false } : undefined
}

function checkDistorted({ prober }: Analysis, flow: Flow): void {
  const { field, variations, idle } = flow
  const start = variations[0]?.from
  const given = start && valueAt(start.args, field.path)
  const tried =
    given === undefined
      ? variations
      : [{ ...variations[0]!, ...start, value: given, changed: [] }, ...variations]
  const wrong = tried.flatMap((variation) => {
    const isAlsoRight = variation.leaves.some(
      (leaf) => isPlaceOf(field, leaf, variation) && spelling(leaf.value) === spelling(variation.value),
    )
    return isAlsoRight
      ? []
      : variation.leaves.flatMap((leaf) => {
          const found = distortion(flow, variation, leaf)
          return found ? { ...found, variation, leaf } : []
        })
  })
  const [first] = wrong
  const isSwap = wrong.some((one) =>
    wrong.some(
      (other) =>
        spelling(one.leaf.value) === spelling(other.variation.value) &&
        spelling(other.leaf.value) === spelling(one.variation.value),
    ),
  )
  // A number that is off for one value alone has been clamped.
  if (!first || idle || (typeof first.variation.value === 'number' && wrong.length < 2)) return
  report(prober.context, first.variation, {
    code: 'wrong-value-sent',
    place: placeOf(field.path),
    isSure: first.isSure || (isSwap && choicesOf(field).length > 0),
    message: `${field.name} is ${preview(first.variation.value)}, and the request has ${preview(first.leaf.value)} at ${first.leaf.place}.`,
  })
}

function checkFirstPage({ prober }: Analysis, { field, variations }: Flow): void {
  if (!namesPageNumber.test(wordsIn(field)) || (field.schema.minimum ?? field.schema.default) !== 1) return
  const first = variations.find(({ value }) => value === 1)
  const skip = first?.leaves.find(
    (leaf) => leaf.at === 0 && namesOffset.test(nameOf(leaf, first)) && Number(leaf.value) > 1,
  )
  if (first && skip)
    report(prober.context, first, {
      code: 'wrong-value-sent',
      place: placeOf(field.path),
      isSure: true,
      message: `For the first page, it asks the upstream to skip ${String(skip.value)} records.`,
      hint: 'The offset of a page is (page - 1) × size.',
    })
}

function checkPlaceholders({ prober, flows }: Analysis): void {
  for (const capture of prober.captures) {
    const given = JSON.stringify(capture.args).toLowerCase()
    for (const leaf of capture.leaves) {
      // A later request is built from an answer, which a mock may have left incomplete.
      if (
        leaf.part === 'header' ||
        typeof leaf.value !== 'string' ||
        capture.requests.slice(0, leaf.at).some(({ answeredBy }) => answeredBy)
      )
        continue
      const word = (
        stringifiedValue.exec(leaf.value) ?? (leaf.part === 'body' ? null : blank.exec(leaf.value))
      )?.[0]
      if (!word || given.includes(word.toLowerCase())) continue
      const flow = flows.find(
        ({ field, sink }) =>
          sink?.leaves.some((one) => slotOf(one) === slotOf(leaf)) || isPlaceOf(field, leaf, capture),
      )
      if (flow && spelling(flow.field.schema.default ?? '') === spelling(word)) continue
      const value = flow && valueAt(capture.args, flow.field.path)
      // Made-up text where a number was meant is the upstream's to judge, and "null" may be one of its words.
      if (
        flow?.idle ||
        (word === 'NaN' && typeof value === 'string') ||
        (!flow && blank.test(word) && leaf.part !== 'path')
      )
        continue
      report(prober.context, capture, {
        code: 'wrong-value-sent',
        place: flow ? placeOf(flow.field.path) : leaf.place,
        // Where no argument goes, a variable may be missing from the environment.
        isSure: word.startsWith('[') || (flow !== undefined && word !== 'null'),
        message: `${flow && value === undefined ? `When ${flow.field.name} is not given, the` : 'The'} request has ${preview(leaf.value)} at ${leaf.place}.`,
      })
    }
  }
}

export function checkValues(analysis: Analysis): void {
  for (const flow of analysis.flows) {
    checkDistorted(analysis, flow)
    checkFirstPage(analysis, flow)
  }
  checkPlaceholders(analysis)
}
