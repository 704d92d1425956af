import type { Gap } from '../../harness/core/report.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { compileSchema, type Uncompiled } from '../../harness/schema/validator.ts'
import { weakDescription } from './checks/descriptions.ts'
import { unguardedDestructive } from './checks/destructive.ts'
import { examplesBreakingSchema } from './checks/examples.ts'
import { missingFormats, undescribedFields } from './checks/fields.ts'
import { impossibleFields } from './checks/impossible.ts'
import { slowPatterns } from './checks/patterns.ts'
import { requiredUndeclared } from './checks/required.ts'
import { rootNotObject } from './checks/root.ts'
import type { Draft } from './codes.ts'
import { placesIn } from './places.ts'
import { type Audience, audienceFor, nameRejections, schemaRejections } from './providers/index.ts'

const schemaChecks = [
  requiredUndeclared,
  impossibleFields,
  slowPatterns,
  examplesBreakingSchema,
  undescribedFields,
  missingFormats,
  unguardedDestructive,
]

export interface SkillVerdict {
  drafts: Draft[]
  gaps: Gap[]
}

/** All that can be said about one declaration by itself. */
export function checkSkill(skill: Skill, usual: Audience, isMcp: boolean): SkillVerdict {
  const audience = audienceFor(skill, usual)
  const { namespace, name } = skill.declaration
  const isNamespaced = typeof namespace === 'string' && typeof name === 'string'
  const drafts = [
    ...nameRejections(isNamespaced ? name : skill.name, audience, isNamespaced),
    ...weakDescription(skill),
  ]
  const gaps: Gap[] = []
  const refuse = (which: string, { cause, reason }: Uncompiled): void => {
    if (cause === 'limit') gaps.push({ skill: skill.name, reason: `its ${which} was not checked: ${reason}` })
    else drafts.push({ code: 'invalid-schema', place: which, message: `Its ${which} is invalid: ${reason}.` })
  }

  const output = skill.outputSchema == null ? undefined : compileSchema(skill.outputSchema)
  if (output?.ok === false) refuse('output schema', output)

  const [wrongRoot] = rootNotObject(skill, isMcp)
  const validator = compileSchema(skill.inputSchema ?? {})
  if (wrongRoot) drafts.push(wrongRoot)
  else if (!validator.ok) refuse('input schema', validator)
  else {
    const subject = { skill, validator, places: placesIn(validator.root, validator.resolver) }
    drafts.push(...schemaRejections(skill, audience), ...schemaChecks.flatMap((check) => [...check(subject)]))
  }
  return { drafts: drafts.map((draft) => ({ ...draft, skill: skill.name })), gaps }
}
