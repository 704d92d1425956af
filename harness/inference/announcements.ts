// What a library's descriptions own up to is no defect.
import { type Severity } from '../core/finding.ts'
import type { Field } from '../core/inputs.ts'
import { type Skill } from '../core/skill.ts'
import { wordsOf } from '../evidence/text.ts'
import { sentencesOf, isTerse } from '../lexicon/language.ts'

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

/** Whether the descriptions of the skill and of these fields say anything beyond their names. */
export function mayAnnounce(skill: Skill, ...fields: Field[]): boolean {
  const names = new Set(wordsOf([skill, ...fields].map(({ name }) => name).join(' ')))
  const texts = [skill.description, ...fields.map(({ schema }) => schema.description)]
  return !texts.every((text) => isTerse(text, names))
}

/** For what a library might do on purpose: an error only where no description could be announcing it. */
export function severityFor(skill: Skill, ...fields: Field[]): Severity {
  return mayAnnounce(skill, ...fields) ? 'warning' : 'error'
}
