import { isDeepStrictEqual } from 'node:util'
import { filters, saysOnly, ordersOtherwise } from '../../../harness/lexicon/descriptions.ts'
import { propertyNamed } from '../../../harness/oracle/data.ts'
import { preview, wordsOf } from '../../../harness/evidence/text.ts'
import { givesZeroAMeaning } from '../../../harness/evidence/numbers.ts'
import { mayAnnounce } from '../../../harness/inference/announcements.ts'
import { namesSortKey } from '../../../harness/lexicon/fields.ts'
import { choicesOf, type Relation, type Listing } from './follow-ups.ts'

const column = ({ records }: Listing, name: unknown): unknown[] =>
  records.map((record) => propertyNamed(record, String(name))).filter((value) => (value ?? null) !== null)

/** A filter on a property must change the list when the records differ in that property. */
export const ignoredFilter: Relation = async (field, followUps) => {
  const choices = choicesOf(field)
  const description = String(field.schema.description)

  const isFilter = filters.test(description)
  if (!isFilter || choices.length === 0) return undefined
  // "Only those in stock" says nothing of what false means.
  const isSwitch = typeof choices[0] === 'boolean'
  const isOneWay = isSwitch && (saysOnly.test(description) || givesZeroAMeaning(followUps.skill, field))
  const all = await followUps.listing({ [field.name]: undefined })
  const present = all ? choices.filter((choice) => column(all, field.name).includes(choice)) : []
  if (!all || present.length < 2) return undefined
  const unfiltered: Listing[] = []
  for (const value of isOneWay ? [true] : present.slice(0, 2)) {
    const answer = await followUps.listing({ [field.name]: value })
    if (answer && isDeepStrictEqual(answer.records, all.records)) unfiltered.push(answer)
  }
  // A scale, such as a log level, has one end that lets everything through.
  const answer = unfiltered[isSwitch ? 0 : 1]
  const what = `returns the same records with this ${field.name} as with none, those that have another included`
  return (
    answer && {
      code: 'argument-ignored',
      what,
      answer,
      mayBeMeant: isSwitch && !isOneWay && mayAnnounce(followUps.skill, field),
    }
  )
}

function isSorted(values: readonly number[], compare: (a: number, b: number) => number): boolean {
  const rising = values.toSorted(compare)
  return isDeepStrictEqual(values, rising) || isDeepStrictEqual(values, rising.toReversed())
}

const byNumber = (a: number, b: number): number => a - b
const asText = (a: number, b: number): number => (String(a) < String(b) ? -1 : 1)

/** A list that is sorted by a number must rise or fall, and turn round with the direction. */
export const wrongOrder: Relation = async (field, followUps) => {
  const isSortKey = namesSortKey.test(wordsOf(field.name).join(' '))
  if (!isSortKey || followUps.says(field, ordersOtherwise)) return undefined
  const direction = followUps.fields.find((other) =>
    /^asc\w*,desc\w*$/i.test(choicesOf(other).toSorted().join()),
  )
  const [ascending, descending] = direction ? choicesOf(direction).toSorted() : []
  const sorted = (key: unknown, way: unknown): Promise<Listing | undefined> =>
    followUps.listing({ [field.name]: key, ...(direction && { [direction.name]: way }) })
  const keys = choicesOf(field).slice(0, 6)
  for (const key of keys) {
    const answer = await sorted(key, ascending)
    const values = answer ? column(answer, key) : []
    if (!answer || new Set(values).size < 3 || !values.every((value) => typeof value === 'number')) continue
    const hasNoEffect = async (): Promise<boolean> => {
      const other = await sorted(
        keys.find((one) => one !== key),
        ascending,
      )
      return !other || isDeepStrictEqual(other.records, answer.records)
    }
    // Any other order may be by what the number only stands for, such as a price in one currency.
    if (!isSorted(values, byNumber) && (isSorted(values, asText) || (await hasNoEffect())))
      return {
        code: 'argument-ignored',
        what: `is asked to sort by ${String(key)}, and returns it in the order ${preview(values, 60)}`,
        mayBeMeant: isSorted(values, asText) ? false : undefined,
        hint: 'Sort by the field that is asked for, and compare numbers as numbers.',
        answer,
      }
    const reversed = direction && (await sorted(key, descending))
    if (reversed && isDeepStrictEqual(reversed.records, answer.records))
      return {
        code: 'argument-ignored',
        what: `sorts the same way whatever ${direction.name} is`,
        answer: reversed,
        ignored: direction,
        mayBeMeant: false,
      }
  }
  return undefined
}
