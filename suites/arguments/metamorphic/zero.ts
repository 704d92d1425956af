import { wordsOf } from '../../../harness/evidence/text.ts'
import { givesZeroAMeaning } from '../../../harness/evidence/numbers.ts'
import { statesDefault } from '../../../harness/lexicon/descriptions.ts'
import { namesPageSize } from '../../../harness/lexicon/fields.ts'
import type { Relation } from './follow-ups.ts'

/** `value || fallback` answers for 0 as it does for the default, while the numbers beside each get answers of their own. */
export const zeroForDefault: Relation = async (field, followUps) => {
  const { name, schema } = field
  const usual = Number(
    schema.default ?? statesDefault.exec(String(schema.description))?.slice(1).find(Boolean),
  )
  if (schema.minimum !== 0 || !(usual > 0) || givesZeroAMeaning(followUps.skill, field)) return undefined
  // A page of no records is commonly the default one.
  if (namesPageSize.test(wordsOf(name).join(' '))) return undefined

  const textFor = async (value: number): Promise<string | undefined> =>
    (await followUps.success({ [name]: value }))?.outcome.text
  const answer = await followUps.success({ [name]: 0 })
  if (!answer || answer.outcome.text !== (await textFor(usual))) return undefined
  const low = usual > 1 ? 1 : usual / 2
  // What is true or false, or comes round again as weekdays do, may well be the same at 0 and at the default.
  const texts = [answer.outcome.text, await textFor(low), await textFor(usual + low)]
  if (texts.includes(undefined) || new Set(texts).size < texts.length) return undefined
  return {
    code: 'argument-ignored',
    what: `answers for ${name}: 0 as it does for the default of ${usual}, and otherwise for ${low}`,
    hint: 'Test for absence and not for falsiness, since 0 is a value: use ?? in JavaScript and "is None" in Python.',
    answer,
  }
}
