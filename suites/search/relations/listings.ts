import { isDeepStrictEqual } from 'node:util'
import type { Side } from '../../../harness/core/finding.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { forEachLeaf, valueAt } from '../../../harness/core/json.ts'
import { preview, wordsOf } from '../../../harness/evidence/text.ts'
import { admitsCut } from '../../../harness/lexicon/answers.ts'
import { mayNamePageSize, namesPage, namesSearchTerm } from '../../../harness/lexicon/fields.ts'
import { glossed } from '../../../harness/lexicon/glossary.ts'
import { severityUnlessExplained } from '../../../harness/lexicon/language.ts'
import { namesCursor, namesNextPage, namesOffset, namesTotal } from '../../../harness/lexicon/search.ts'
import { propertyNamed } from '../../../harness/oracle/data.ts'
import { marksIn } from '../../../harness/search/marks.ts'
import { choicesOf, takesNumber } from '../../../harness/search/fields.ts'
import type { Mutator } from '../../../harness/search/mutator.ts'
import type { Draft, Entry, Token } from '../../../harness/search/types.ts'
import { contentOf } from '../../../harness/sequence/index.ts'
import { firstRun, ownMarks, type Fixture, type Run } from './fixture.ts'
import { itemsIn, keyOf, lacks, type Item } from './records.ts'

const roomyPage = 50
const maxFilters = 8
const valuesPerFilter = 3
const usualCaps = new Set([5, 10, 20, 25, 30, 50, 100])

/** A read that lists records, asked for all of them. */
export interface Listing {
  mutator: Mutator
  whole: Entry
  items: Item[]
  key: string
  size: Field | undefined
  /** The writes that made what it lists. */
  writes: readonly Entry[]
}

const optionsOf = ({ fields }: Mutator): Field[] => fields.filter(({ path }) => path.length === 1)

export async function listingOf(
  fixture: Fixture,
  mutator: Mutator,
  base: Draft,
  writes: readonly Entry[],
): Promise<Listing | undefined> {
  const size = optionsOf(mutator).find((field) => takesNumber(field) && mayNamePageSize.test(glossed(field)))
  const roomy = size && mutator.put(base, size, Math.min(roomyPage, Number(size.schema.maximum ?? roomyPage)))
  const whole = await fixture.send(roomy ?? base)
  const items = itemsIn(firstRun(whole))
  const key = items && keyOf(items)
  return key ? { mutator, whole, items, key, size, writes } : undefined
}

/** Whether the list may go on past what the answer holds. */
function mayBeCut({ size }: Listing, entry: Entry, run: Run): boolean {
  const { call, outcome } = run(entry)
  const count = itemsIn(run(entry))?.length ?? 0
  let saysMore = false
  forEachLeaf(contentOf(outcome), (leaf, path) => {
    if (path.some((step) => typeof step === 'number')) return
    saysMore ||=
      typeof leaf === 'number'
        ? namesTotal.test(path.join()) && leaf > count
        : Boolean(leaf) && admitsCut.test(`${wordsOf(path.join()).join(' ')} ${leaf}`)
  })
  const asked = size && Number(valueAt(call.args, size.path))
  // A library that takes a size may have a cap of its own, but hardly one so low.
  return saysMore || (usualCaps.has(count) && !(asked && count < 10)) || count >= (asked ?? Infinity)
}

const keysIn = (entry: Entry, { key }: Listing, run: Run): unknown[] =>
  (itemsIn(run(entry)) ?? []).map(({ properties }) => properties[key])

/** What the listing holds, unless it changed by itself between the two asks. */
function steadyItems(listing: Listing, again: Entry, run: Run): Item[] | undefined {
  const isSteady = isDeepStrictEqual(keysIn(listing.whole, listing, run), keysIn(again, listing, run))
  return isSteady ? itemsIn(run(listing.whole)) : undefined
}

/** What an item has under the field's name. Text shows a value in its own way, so there it counts only as it was sent. */
function valuesOf({ properties, text }: Item, field: Field, { writes }: Listing, run: Run): unknown[] {
  const shown = [propertyNamed(properties, field.name) ?? []].flat()
  if (text === undefined) return shown
  const maker = writes.find((write) => marksIn(text).some((mark) => ownMarks(write, run).includes(mark)))
  const sent = [(maker && valueAt(run(maker).call.args, field.path)) ?? []].flat()
  return [
    ...shown.filter((value) => choicesOf(field).includes(value)),
    ...sent.filter((value) => typeof value === 'string' && text.toLowerCase().includes(value.toLowerCase())),
  ]
}

/** Values that the items have, words that were written, and the schema's choices. */
function filterValues(listing: Listing, field: Field): { value: unknown; token?: Token }[] {
  const { items, whole, writes } = listing
  const shown = items.flatMap((item) => valuesOf(item, field, listing, firstRun))
  const written = writes.flatMap(({ args }) => marksIn(args)[0] ?? [])
  const listed = written.filter((mark) => whole.outcome.text.includes(mark))
  const words = namesSearchTerm.test(glossed(field))
    ? [...listed.slice(-1), ...written.filter((mark) => !listed.includes(mark)).slice(-6)]
    : []
  const choices = shown.length > 0 ? choicesOf(field).slice(0, valuesPerFilter) : []
  return [...new Set([shown.at(-1), shown[0], ...words, ...choices])].flatMap((value) => {
    if (value === undefined || typeof value === 'object') return []
    const isShown = shown.includes(value) && (typeof value === 'string' || typeof value === 'number')
    // A name of ours is the same in each run, wherever the listing then shows it.
    const varies = isShown && marksIn(value).length === 0 && !choicesOf(field).includes(value)
    return {
      value,
      token: varies ? { key: field.name, value, origin: 'answer' as const, entry: whole } : undefined,
    }
  })
}

/** A filtered listing is part of the unfiltered one, and holds each record that has the very value asked for. */
export async function checkFilters(fixture: Fixture, listing: Listing): Promise<void> {
  const { mutator, whole, key, size, writes } = listing
  const filters = optionsOf(mutator)
    .filter(
      (field) => field !== size && valueAt(whole.args, field.path) === undefined && field.role !== 'time',
    )
    .map((field) => ({ field, values: filterValues(listing, field) }))
    .filter(({ values }) => values.length > 0)
  const asked: { field: Field; filtered: Entry }[] = []
  for (const { field, values } of filters.slice(0, maxFilters)) {
    for (const { value, token } of values) {
      const draft = mutator.put(whole, field, value, token) ?? mutator.put(whole, field, [value])
      if (draft) asked.push({ field, filtered: await fixture.send(draft) })
    }
  }
  if (asked.length === 0) return
  const again = await fixture.send(whole)
  for (const { field, filtered } of asked) {
    const { name, schema, path } = field
    fixture.expect(name, { steps: [...writes, whole, filtered, again], about: filtered }, (run) => {
      const [all, some] = [steadyItems(listing, again, run), itemsIn(run(filtered))]
      if (!all || !some?.every(({ properties }) => properties[key] !== undefined)) return undefined
      const [value] = [valueAt(run(filtered).call.args, path)].flat()
      const diff: [Side, Side] = [
        { label: `without ${name}`, text: run(whole).outcome.text },
        { label: `with ${name}`, text: run(filtered).outcome.text },
      ]
      const matching = all.filter((item) => valuesOf(item, field, listing, run).includes(value))
      // A number may be a bound, and an id a cursor.
      const isExact = name !== key && (typeof value !== 'number' || field.role === 'id')
      const lost =
        isExact &&
        !mayBeCut(listing, filtered, run) &&
        matching.find((item) => lacks(run(filtered), item, key))
      if (lost)
        return {
          diff,
          message: `With ${name} set to ${preview(value)}, it leaves out ${key} ${preview(lost.properties[key])}, which it lists with that very ${name} when unfiltered.`,
        }
      // A listing may hide a whole class, such as what is archived, until that is asked for.
      const widens = schema.default !== undefined || (matching.length === 0 && marksIn(value).length === 0)
      const isEcho = ({ text, properties }: Item): boolean =>
        text !== undefined && !properties.id && properties[key] === value
      const extra =
        !widens &&
        !mayBeCut(listing, whole, run) &&
        some.find((item) => lacks(run(whole), item, key) && !isEcho(item))
      return (
        extra && {
          diff,
          severity:
            extra.text === undefined
              ? severityUnlessExplained(mutator.skill.description, schema.description)
              : 'warning',
          message: `With ${name} set to ${preview(value)}, it lists ${key} ${preview(extra.properties[key])}, which the unfiltered listing does not hold.`,
        }
      )
    })
  }
}

function cursorIn({ tokens }: Entry): Token | undefined {
  const cursors = tokens.filter(({ origin, key }) => origin === 'answer' && namesNextPage.test(key))
  return cursors.find(({ key }) => key.toLowerCase().includes('next')) ?? cursors[0]
}

/** The pages of a listing add up to it. */
export async function checkPages(fixture: Fixture, listing: Listing): Promise<void> {
  const { mutator, whole, items, key, size, writes } = listing
  const position = optionsOf(mutator).find((field) =>
    [namesOffset, namesCursor, namesPage].some((words) => words.test(glossed(field))),
  )
  const length = Math.max(2, Math.ceil(items.length / 4), Number(size?.schema.minimum ?? 0))
  if (!size || !position || items.length <= length) return
  const [isCursor, isOffset] = [namesCursor, namesOffset].map((words) => words.test(glossed(position)))
  const first = mutator.put(mutator.remove(whole, position) ?? whole, size, length)
  if (!first) return
  const pages = [await fixture.send(first)]
  if (itemsIn(firstRun(pages[0]!))?.length !== length) return
  // Pages count from 0 or from 1, so the first may be asked for twice.
  const count = Math.ceil(items.length / length) + 1
  for (let number = 1; number <= count; number++) {
    const cursor = isCursor ? cursorIn(pages.at(-1)!) : undefined
    const draft = isCursor
      ? cursor && mutator.link(first, position, cursor)
      : mutator.put(first, position, isOffset ? number * length : number)
    if (!draft) break
    pages.push(await fixture.send(draft))
  }
  if (pages.length < 2 || (isCursor && pages.length > count)) return
  const again = await fixture.send(whole)
  fixture.expect(position.name, { steps: [...writes, whole, ...pages, again], about: pages[1]! }, (run) => {
    const all = steadyItems(listing, again, run)
    const keys = pages.map((page) => keysIn(page, listing, run))
    // Past the end, some libraries give the last page again.
    const distinct = keys.filter((page, at) => !isDeepStrictEqual(page, keys[at - 1]))
    const goesOn =
      !isCursor &&
      all &&
      all.length > (pages.length - Number(!isOffset)) * length &&
      keys.at(-1)!.length >= length
    // The field may be meant for another of the skill's operations.
    if (!all || goesOn || (mutator.operation.selector && distinct.length === 1)) return undefined
    const seen = distinct.slice(0, Math.ceil(all.length / length)).flat()
    const lost = all.find((item) => pages.every((page) => lacks(run(page), item, key)))?.properties[key]
    const repeated = seen.find((value, at) => seen.indexOf(value) !== at)
    if (lost === undefined && repeated === undefined) return undefined
    return {
      message: `Read in pages of ${length} by ${position.name}, it ${lost === undefined ? `gives ${key} ${preview(repeated)} twice` : `never gives ${key} ${preview(lost)}`}.`,
      diff: [
        { label: 'at once', text: JSON.stringify(keysIn(whole, listing, run)) },
        { label: 'page by page', text: JSON.stringify(distinct) },
      ],
    }
  })
}
