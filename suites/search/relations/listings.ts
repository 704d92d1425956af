import { isDeepStrictEqual } from 'node:util'
import type { Side } from '../../../harness/core/finding.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { forEachLeaf, valueAt, type JsonObject } from '../../../harness/core/json.ts'
import { preview, wordsOf } from '../../../harness/evidence/text.ts'
import { admitsCut } from '../../../harness/lexicon/answers.ts'
import { mayNamePageSize, namesSearchTerm } from '../../../harness/lexicon/fields.ts'
import { severityUnlessExplained } from '../../../harness/lexicon/language.ts'
import { propertyNamed } from '../../../harness/oracle/data.ts'
import type { Agenda } from '../../../harness/search/agenda.ts'
import { choicesOf, takesNumber, type Editor } from '../../../harness/search/editor.ts'
import { marksIn } from '../../../harness/search/marks.ts'
import type { Draft, Entry, Token } from '../../../harness/search/types.ts'
import { contentOf } from '../../../harness/sequence/index.ts'
import { keyOf, missingFrom, recordsIn } from './records.ts'
import { firstRun, type Run, type Stage } from './stage.ts'

const roomyPage = 50
const maxFilters = 8
const valuesPerFilter = 3
const usualCaps = new Set([5, 10, 20, 25, 30, 50, 100])

/** A read that lists records, asked for all of them. */
export interface Listing {
  editor: Editor
  whole: Entry
  records: JsonObject[]
  key: string
  size: Field | undefined
  /** The writes that made what it lists. */
  writes: readonly Entry[]
}

const wordsIn = ({ name }: Field): string => wordsOf(name).join(' ')
const optionsOf = ({ inputs }: Editor): Field[] => inputs.fields.filter(({ path }) => path.length === 1)

export async function listingOf(
  stage: Stage,
  { editor }: Agenda,
  base: Draft,
  writes: readonly Entry[],
): Promise<Listing | undefined> {
  const size = optionsOf(editor).find((field) => takesNumber(field) && mayNamePageSize.test(wordsIn(field)))
  const roomy = size && editor.put(base, size, Math.min(roomyPage, Number(size.schema.maximum ?? roomyPage)))
  const whole = await stage.send(roomy ?? base)
  const records = recordsIn(firstRun(whole))
  const key = records && keyOf(records)
  return key ? { editor, whole, records, key, size, writes } : undefined
}

/** Whether the list may go on past what the answer holds. */
function mayBeCut({ size }: Listing, entry: Entry, run: Run): boolean {
  const { call, outcome } = run(entry)
  const count = recordsIn(run(entry))?.length ?? 0
  let saysMore = false
  forEachLeaf(contentOf(outcome), (leaf, path) => {
    if (path.some((step) => typeof step === 'number')) return
    saysMore ||=
      typeof leaf === 'number'
        ? /total|count|总/i.test(path.join()) && leaf > count
        : Boolean(leaf) && admitsCut.test(`${wordsOf(path.join()).join(' ')} ${leaf}`)
  })
  return (
    saysMore || usualCaps.has(count) || (size !== undefined && count >= Number(valueAt(call.args, size.path)))
  )
}

/** What the listing holds, unless it changed by itself between the two asks. */
function steadyRecords({ whole, key }: Listing, again: Entry, run: Run): JsonObject[] | undefined {
  const [before, after] = [recordsIn(run(whole)), recordsIn(run(again))]
  return before &&
    isDeepStrictEqual(
      before.map((record) => record[key]),
      after?.map((record) => record[key]),
    )
    ? before
    : undefined
}

const holds = (property: unknown, value: unknown): boolean =>
  Array.isArray(property) ? property.includes(value) : property === value

/** Values that the records have, words that were written, and the schema's choices. */
function valuesFor({ records, whole, writes }: Listing, field: Field): { value: unknown; token?: Token }[] {
  const shown = records.flatMap((record): unknown => propertyNamed(record, field.name) ?? [])
  const written = writes
    .filter(({ args }) => marksIn(args).length > 0)
    .flatMap(({ args }) => marksIn(args)[0]!)
  const listed = written.filter((mark) => whole.outcome.text.includes(mark))
  const words = namesSearchTerm.test(wordsIn(field))
    ? [...listed.slice(-1), ...written.filter((mark) => !listed.includes(mark)).slice(-6)]
    : []
  const values = new Set([shown.at(-1), shown[0], ...words, ...choicesOf(field).slice(0, valuesPerFilter)])
  return [...values].flatMap((value) => {
    if (value === undefined || typeof value === 'object') return []
    const isShown = shown.includes(value) && (typeof value === 'string' || typeof value === 'number')
    return {
      value,
      token: isShown ? { key: field.name, value, origin: 'answer' as const, entry: whole } : undefined,
    }
  })
}

/** A filtered listing is part of the unfiltered one, and holds each record that has the very value asked for. */
export async function checkFilters(stage: Stage, listing: Listing): Promise<void> {
  const { editor, whole, key, size, writes } = listing
  const filters = optionsOf(editor).filter(
    (field) =>
      field !== size &&
      valueAt(whole.args, field.path) === undefined &&
      field.role !== 'time' &&
      (namesSearchTerm.test(wordsIn(field)) ||
        listing.records.some((record) => propertyNamed(record, field.name) !== undefined)),
  )
  const asked: { field: Field; filtered: Entry }[] = []
  for (const field of filters.slice(0, maxFilters)) {
    for (const { value, token } of valuesFor(listing, field)) {
      const draft = editor.put(whole, field, value, token) ?? editor.put(whole, field, [value])
      if (draft) asked.push({ field, filtered: await stage.send(draft) })
    }
  }
  if (asked.length === 0) return
  const again = await stage.send(whole)
  const blamed = new Set<Field>()
  for (const { field, filtered } of asked) {
    const { name, schema, path } = field
    const scene = { steps: [...writes, whole, filtered, again], about: filtered }
    const isFaulty =
      !blamed.has(field) &&
      stage.expect({ code: 'listings-disagree', place: name, message: '' }, scene, (run) => {
        const [all, some] = [steadyRecords(listing, again, run), recordsIn(run(filtered))]
        if (!all || !some || !some.every((record) => key in record)) return undefined
        const [value] = [valueAt(run(filtered).call.args, path)].flat()
        const diff: [Side, Side] = [
          { label: `without ${name}`, text: run(whole).outcome.text },
          { label: `with ${name}`, text: run(filtered).outcome.text },
        ]
        const matching = all.filter((record) => holds(propertyNamed(record, name), value))
        // A number may be a bound, and an id a cursor.
        const isExact = name !== key && (typeof value !== 'number' || field.role === 'id')
        const [lost] = isExact && !mayBeCut(listing, filtered, run) ? missingFrom(some, matching, key) : []
        if (lost)
          return {
            diff,
            message: `With ${name} set to ${preview(value)}, it leaves out ${key} ${preview(lost[key])}, which it lists with that very ${name} when unfiltered.`,
          }
        // A listing may hide a whole class, such as what is archived, until that is asked for.
        const widens = schema.default !== undefined || (matching.length === 0 && marksIn(value).length === 0)
        const [extra] = widens || mayBeCut(listing, whole, run) ? [] : missingFrom(all, some, key)
        return (
          extra && {
            diff,
            severity: severityUnlessExplained(editor.skill.description, schema.description),
            message: `With ${name} set to ${preview(value)}, it lists ${key} ${preview(extra[key])}, which the unfiltered listing does not hold.`,
          }
        )
      })
    if (isFaulty) blamed.add(field)
  }
}

function cursorIn(entry: Entry): Token | undefined {
  let cursor: Token | undefined
  forEachLeaf(contentOf(entry.outcome), (value, path) => {
    const key = path.join(' ')
    const isOuter = path.every((step) => typeof step === 'string')
    if (
      isOuter &&
      /next|cursor|token/i.test(key) &&
      !/prev|start|before/i.test(key) &&
      (typeof value === 'number' || (typeof value === 'string' && value !== ''))
    )
      if (!cursor || /next/i.test(key)) cursor = { key, value, origin: 'answer', entry }
  })
  return cursor
}

/** The pages of a listing add up to it. */
export async function checkPages(stage: Stage, listing: Listing): Promise<void> {
  const { editor, whole, records, key, size, writes } = listing
  const position = optionsOf(editor).find((field) =>
    /^(?:offset|skip|page(?: num| number| no| index)?|(?:\w+ )?cursor|(?:next |next page |page )token|页码)$/.test(
      wordsIn(field),
    ),
  )
  const length = Math.max(2, Math.ceil(records.length / 4), Number(size?.schema.minimum ?? 0))
  if (!size || !position || records.length <= length) return
  const isCursor = /cursor|token/i.test(position.name)
  const isOffset = /^(?:offset|skip)$/i.test(position.name)
  const first = editor.put(editor.remove(whole, position) ?? whole, size, length)
  if (!first) return
  const pages = [await stage.send(first)]
  if (recordsIn(firstRun(pages[0]!))?.length !== length) return
  // Pages count from 0 or from 1, so the first may be asked for twice.
  for (let number = 1; number <= Math.ceil(records.length / length) + 1; number++) {
    const cursor = isCursor ? cursorIn(pages.at(-1)!) : undefined
    if (isCursor && !cursor && number === 1) return
    const draft = isCursor
      ? cursor && editor.link(first, position, cursor)
      : editor.put(first, position, isOffset ? number * length : number)
    if (!draft) break
    pages.push(await stage.send(draft))
  }
  if (pages.length < 2) return
  const again = await stage.send(whole)
  const scene = { steps: [...writes, whole, ...pages, again], about: pages[1]! }
  stage.expect({ code: 'listings-disagree', place: position.name, message: '' }, scene, (run) => {
    const all = steadyRecords(listing, again, run)
    const keys = pages.map((page) => (recordsIn(run(page)) ?? []).map((record) => record[key]))
    if (
      !all ||
      (all.length > (pages.length - Number(!isCursor && !isOffset)) * length &&
        keys.at(-1)!.length >= length &&
        !isCursor)
    )
      return undefined
    if (isCursor && pages.length > Math.ceil(records.length / length) + 1) return undefined
    // Past the end, some libraries give the last page again.
    const distinct = keys.filter((page, at) => !isDeepStrictEqual(page, keys[at - 1]))
    const seen = distinct.slice(0, Math.ceil(all.length / length)).flat()
    const lost = all.find((record) => !keys.flat().includes(record[key]))?.[key]
    const repeated = seen.find((value, at) => seen.indexOf(value) !== at)
    if (lost === undefined && repeated === undefined) return undefined
    return {
      message: `Read in pages of ${length} by ${position.name}, it ${lost === undefined ? `gives ${key} ${preview(repeated)} twice` : `never gives ${key} ${preview(lost)}`}.`,
      diff: [
        { label: 'at once', text: JSON.stringify(all.map((record) => record[key])) },
        { label: 'page by page', text: JSON.stringify(distinct) },
      ],
    }
  })
}
