// What a library's descriptions own up to is no defect.
import type { Field } from '../../harness/core/inputs.ts'
import { wordsOf } from '../../harness/evidence/text.ts'
import { sentencesOf } from '../../harness/lexicon/language.ts'

/** Matches the field in a sentence: by its name, or by what its title or the start of its description calls it. */
export function nameOf({ name, schema }: Field): RegExp {
  const labels = [schema.title, schema.description].flatMap(
    (text) => /^\p{Lo}{2,6}/u.exec(String(text)) ?? [],
  )
  return new RegExp([String.raw`\b${wordsOf(name).join(' ')}`, ...labels].join('|'))
}

/** Whether one sentence of the descriptions matches every pattern. It is read as lower-case words. */
export function announces(descriptions: readonly unknown[], ...patterns: RegExp[]): boolean {
  return descriptions
    .flatMap((description) => (typeof description === 'string' ? sentencesOf(description) : []))
    .map((sentence) => wordsOf(sentence).join(' '))
    .some((sentence) => patterns.every((pattern) => pattern.test(sentence)))
}
