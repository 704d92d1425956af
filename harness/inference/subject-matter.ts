import type { Outcome } from '../core/call.ts'
import type { Skill } from '../core/skill.ts'
import { passesJudgement, aboutErrors, aboutTrouble } from '../lexicon/descriptions.ts'
import { notFound } from '../lexicon/failures.ts'
import { wordsOfName, openingVerb, verbs } from '../lexicon/verbs.ts'

export type SubjectMatter = 'errors' | 'records' | 'other'

const subjects = new WeakMap<Skill, SubjectMatter>()

function readSubject({ name, description }: Skill): SubjectMatter {
  const words = wordsOfName(name)
  // "Returns an error if…" and "Builds a report" say nothing of what the data is.
  const subject =
    description.split(/[.\n。，；]/)[0]?.replace(/^\w+|\b(?:an?|or|with|on) error\b/gi, '') ?? ''
  const named = words.length > 1 && /^(?:build|log|issue)$/.test(words[0] ?? '') ? words.slice(1) : words
  const said = `${named.join(' ')} ${subject}`
  const judges = [...words, openingVerb(description) ?? ''].some(
    (word) => verbs.judges.has(word) || (word === 'check' && passesJudgement.test(said)),
  )
  if (judges || aboutErrors.test(said)) return 'errors'
  return aboutTrouble.test(said) ? 'records' : 'other'
}

/** What a skill's results are about: errors themselves, records that may quote one (tickets, jobs), or neither. */
export function subjectMatter(skill: Skill): SubjectMatter {
  let subject = subjects.get(skill)
  if (!subject) subjects.set(skill, (subject = readSubject(skill)))
  return subject
}

/** Whether an error in this skill's result may be data, as for a log viewer or a validator. */
export function reportsOnErrors(skill: Skill): boolean {
  return subjectMatter(skill) !== 'other'
}

/** Whether what reads as a failure may be the very thing that was asked for. "No such ticket" is no ticket. */
export function mayBeData(skill: Skill, { text }: Pick<Outcome, 'text'>): boolean {
  const subject = subjectMatter(skill)
  const isNoRecord = text.length < 160 && notFound.test(text) && aboutTrouble.test(text)
  return subject === 'errors' || (subject === 'records' && !isNoRecord)
}
