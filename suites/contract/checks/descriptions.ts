import type { Skill } from '../../../harness/core/skill.ts'
import { preview, wordsOf } from '../../../harness/evidence/text.ts'
import { termsOf } from '../../../harness/lexicon/language.ts'
import { vaguePhrases, vagueWords } from '../../../harness/lexicon/stock-words.ts'
import type { Draft } from '../codes.ts'

const leastTerms = 3

export function* weakDescription({ name, description }: Skill): Generator<Draft> {
  if (description.trim() === '')
    return yield { code: 'missing-description', message: 'It has no description.' }
  const inName = new Set(termsOf(wordsOf(name).join(' ')))
  const quoted = `Its description, ${preview(description.trim())},`
  if (
    termsOf(description.replace(vaguePhrases, ' ')).every((term) => vagueWords.has(term) || inName.has(term))
  )
    yield { code: 'vague-description', message: `${quoted} says no more than its name.` }
  else if (termsOf(description).length < leastTerms)
    yield { code: 'vague-description', message: `${quoted} is too short to choose by.` }
}
