import { findsAnyWord } from '../../../harness/lexicon/descriptions.ts'
import type { Relation } from './follow-ups.ts'

/** Each inherited name, beside a word that looks the same to any rule of syntax. */
const lookAlikes = [
  ['constructoz', 'constructor'],
  ['__protz__', '__proto__'],
]

/** `table[key]` finds something under the names that every object inherits. */
export const inheritedKey: Relation = async (field, followUps) => {
  const isKey = field.required && (field.role === 'text' || field.role === 'id')
  if (!isKey || followUps.says(field, findsAnyWord)) return undefined
  let answer
  for (const [unknown, inherited] of lookAlikes) {
    if ((await followUps.call({ [field.name]: unknown }))?.outcome.kind !== 'refused') return undefined
    answer = await followUps.success({ [field.name]: inherited })
    if (!answer) return undefined
  }
  const what = `refuses an unknown ${field.name}, but finds something under "constructor" and "__proto__"`
  return answer && { code: 'corrupt-result', what, hint: 'Look keys up with Map or Object.hasOwn.', answer }
}
