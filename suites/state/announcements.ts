// What a library's descriptions own up to is no defect.
import type { Field } from '../../harness/core/inputs.ts'
import { wordsOf } from '../../harness/evidence/text.ts'

/** "Is not cleared" is a promise, and "pass null to clear it" an offer. */
const notAnnounced = String.raw`(?<!\b(?:to|not|never|without|cannot) (?:be )?)`
const losing = String.raw`clear|drop|discard|remov|delet|eras|wip|unset|reset|empti|invalidat|truncat|regenerat|recomput|rewind|lost|loses`

export const losesData = new RegExp(String.raw`${notAnnounced}\b(?:${losing})`)
export const changesText = new RegExp(
  String.raw`${notAnnounced}\b(?:${losing}|made|convert|replaced|turn|becom|collaps|escap|expand|join|transliterat)`,
)

/** Matches the field's name in a sentence. */
export function nameOf({ name }: Field): RegExp {
  return new RegExp(String.raw`\b${wordsOf(name).join(' ')}`)
}

/** Whether one sentence of the descriptions matches every pattern. It is read as lower-case words. */
export function announces(descriptions: readonly unknown[], ...patterns: RegExp[]): boolean {
  return descriptions
    .flatMap((description) => (typeof description === 'string' ? description.split(/[.!?]\s|\n\s*\n/) : []))
    .map((sentence) => wordsOf(sentence).join(' '))
    .some((sentence) => patterns.every((pattern) => pattern.test(sentence)))
}
