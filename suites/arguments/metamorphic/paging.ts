import { isDeepStrictEqual } from 'node:util'
import type { Field } from '../../../harness/core/inputs.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import {
  countsOtherwise,
  addsOthers,
  countsRecords,
  offsetsOtherwise,
} from '../../../harness/lexicon/descriptions.ts'
import { namesPageSize, namesPage } from '../../../harness/lexicon/fields.ts'
import { isTerse } from '../../../harness/lexicon/language.ts'
import type { FollowUps, Relation } from './follow-ups.ts'

const isNamed = ({ name }: Field, words: RegExp): boolean => words.test(wordsOf(name).join(' '))

/** A list must not be longer than was asked for. */
export const ignoredLimit: Relation = async (field, followUps) => {
  if (!isNamed(field, namesPageSize)) return undefined
  if (followUps.says(field, countsOtherwise) || followUps.says(field, addsOthers)) return undefined
  if (!countsRecords.test(String(field.schema.description ?? 'results'))) return undefined
  const smallest = Math.max(1, Number(field.schema.minimum ?? 1))
  // Two sizes, since a library may raise the smallest to one of its own, or put a heading before the records.
  const few = await followUps.listing({ [field.name]: smallest })
  const usual =
    few && few.records.length > smallest ? await followUps.listing({ [field.name]: undefined }) : undefined
  const limit = (usual?.records.length ?? 0) - 1
  const more = limit > smallest ? await followUps.listing({ [field.name]: limit }) : undefined
  if (!few || !more || more.records.length <= limit || more.rest !== few.rest) return undefined
  const what = `returns ${few.records.length} records when ${field.name} is ${smallest}`
  // Records that come on top of the limit would not make every page the same.
  const hasNoEffect = isDeepStrictEqual(few.records, more.records) && isTerse(field.schema.description)
  return { code: 'argument-ignored', what, answer: few, mayBeMeant: hasNoEffect ? false : undefined }
}

/** Pages of one record, if the skill has such. */
function singly(followUps: FollowUps): Record<string, number> {
  const size = followUps.fieldNamed(namesPageSize)
  return size ? { [size.name]: 1 } : {}
}

/** The second page must not be the first again, unless there is no second. */
export const ignoredOffset: Relation = async (field, followUps) => {
  const isPage = isNamed(field, namesPage)
  if (!isPage && !isNamed(field, /^(offset|skip)$/)) return undefined
  if (followUps.says(field, offsetsOtherwise)) return undefined
  const all = await followUps.listing({ [field.name]: undefined })
  if (!all || all.records.length < 3 || isDeepStrictEqual(all.records[0], all.records[1])) return undefined
  const first = await followUps.listing({ ...singly(followUps), [field.name]: 1 })
  const second = await followUps.listing({ ...singly(followUps), [field.name]: 2 })
  if (
    !first?.records.length ||
    second?.rest !== first.rest ||
    !isDeepStrictEqual(first.records, second.records)
  )
    return undefined
  if (isPage && first.records.length >= all.records.length) return undefined
  const what = `returns the same records whether ${field.name} is 1 or 2, though there are more`
  return {
    code: 'argument-ignored',
    what,
    answer: second,
    mayBeMeant: !isPage && !isTerse(field.schema.description),
  }
}

/** Pages that are numbered from 1 and cut from `page * size` never show the first records. */
export const skippedFirstPage: Relation = async (field, followUps) => {
  const size =
    isNamed(field, /^page\b(?! size)/) && field.schema.minimum === 1 && followUps.fieldNamed(namesPageSize)
  if (!size) return undefined
  const page = (number: number, length: number): ReturnType<FollowUps['listing']> =>
    followUps.listing({ [field.name]: number, [size.name]: length })
  const [short, long] = [await page(1, 1), await page(1, 2)]
  if (!short?.records[0] || !long?.records[0]) return undefined
  if (long.records.some((record) => isDeepStrictEqual(record, short.records[0]))) return undefined
  if (!isDeepStrictEqual((await page(2, 1))?.records[0], long.records[0])) return undefined
  return {
    code: 'argument-ignored',
    what: `skips the first ${size.name} records when ${field.name} is 1, its lowest value`,
    hint: 'Begin a page at (page - 1) * size.',
    answer: long,
    mayBeMeant: false,
  }
}
