import type { Field, SkillInputs } from '../../core/inputs.ts'
import { valueAt } from '../../core/json.ts'
import { offersValues, listSeparator } from '../../lexicon/failures.ts'
import { isScalar } from '../../schema/fields.ts'
import { withScalar, type Attempt } from './attempt.ts'

const maxOffers = 4

const quotedValue = /(?<!\w)['"`]([^'"`]{1,80})['"`](?!\w|:)/g

function valuesOfferedIn(refusal: string): string[] {
  const [, english, chinese] = offersValues.exec(refusal.replaceAll('\\"', '"')) ?? []
  const offer = english ?? chinese ?? ''
  const quoted = [...offer.matchAll(quotedValue)].map(([, value = '']) => value)
  const listed = offer
    .replace(/^[^:]{0,30}: /, '')
    .split(listSeparator)
    .map((item) => item.trim().replace(/^['`]|['`]?\.?$/g, ''))
    .filter((item) => /^\S{1,80}$/.test(item))
  return [...new Set([...quoted.slice(0, 2), ...listed])].slice(0, maxOffers)
}

/** The last attempt with the values that its refusal offers. */
export function* offeredAttempts(inputs: SkillInputs, last: Attempt, refusal: string): Iterable<Attempt> {
  const offered = valuesOfferedIn(refusal)
  const sentIn = ({ path }: Field): string => String(valueAt(last.args, path))
  const withOffer = (attempt: Attempt, { path }: Field, value: string | undefined): Attempt => {
    if (value === undefined) return attempt
    return { ...attempt, args: withScalar(inputs, attempt.args, path, value) ?? attempt.args }
  }
  const open = inputs.fields.filter(
    (field) => isScalar(field) && valueAt(last.args, field.path) !== undefined,
  )
  const blamed = open.filter(
    (field) => refusal.toLowerCase().includes(field.name.toLowerCase()) || refusal.includes(sentIn(field)),
  )
  const oneField = (blamed.length > 0 ? blamed : open)
    .slice(0, 2)
    .flatMap((field) => offered.map((value) => withOffer(last, field, value)))
  // A pair such as `from` and `to` is refused one field at a time.
  const allMadeUp = open
    .filter((field) => sentIn(field).startsWith('sample'))
    .reduce((attempt, field, at) => withOffer(attempt, field, offered[at] ?? offered[0]), last)
  yield* [...oneField, allMadeUp].filter(({ args }) => args !== last.args)
}
