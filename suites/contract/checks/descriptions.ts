import type { Skill } from '../../../harness/core/skill.ts'
import { preview, wordsOf } from '../../../harness/evidence/text.ts'
import type { Draft } from '../codes.ts'

const leastTerms = 3
const filler = new Set(
  `a an the this that it its to of for and or with in on is be some any various use used using do doe done thing
   stuff something tool function skill helper utility handle handler process perform run execute operation action
   task data input output result request general generic misc miscellaneous todo tbd fixme description here
   goe no none given needed when work lorem ipsum`.split(/\s+/),
)
const unspacedScript =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]+/gu

/** The words of a text without a plural s. Scripts that use no spaces give each pair of characters. */
export function termsOf(text: string): string[] {
  const paired = text.replace(unspacedScript, (run) => {
    const characters = Array.from(run)
    return ` ${characters.map((character, at) => character + (characters[at + 1] ?? '')).join(' ')} `
  })
  return (paired.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).map((word) =>
    word.replace(/(?<=..[^s])s$/, ''),
  )
}

export function* weakDescription({ name, description }: Skill): Generator<Draft> {
  if (description.trim() === '')
    return yield { code: 'missing-description', message: 'It has no description.' }
  const terms = termsOf(description)
  const inName = new Set(termsOf(wordsOf(name).join(' ')))
  const quoted = `Its description, ${preview(description.trim())},`
  if (terms.every((term) => filler.has(term) || inName.has(term)))
    yield { code: 'vague-description', message: `${quoted} says no more than its name.` }
  else if (terms.length < leastTerms)
    yield { code: 'vague-description', message: `${quoted} is too short to choose by.` }
}
