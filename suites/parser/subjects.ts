import type { Field, SkillInputs } from '../../harness/core/inputs.ts'
import { forEachLeaf, isObject, placeOf, type JsonObject, type Path } from '../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../harness/core/skill.ts'
import { builtInSkills } from './built-in-skills.ts'
import type { Context } from './codes.ts'

/** A skill for which calls are written. */
export interface Subject {
  /** The name in the call. */
  name: string
  /** It is one of the library's own skills, so the parser may know its schema. */
  isOwn: boolean
  isIdempotent: boolean
  inputs: SkillInputs
  /** By place in the schema. */
  fields: ReadonlyMap<string, Field>
  /** Valid arguments with nothing awkward in them. */
  plain: JsonObject[]
}

/** Known arguments for a subject: what every text is made from, and compared with. */
export interface Original {
  subject: Subject
  value: JsonObject
}

export function subjectOf(skill: Skill, inputs: SkillInputs, isOwn: boolean): Subject {
  const values = isOwn ? inputs.plausible(3) : (skill.examples as JsonObject[])
  return {
    name: skill.name,
    isOwn,
    isIdempotent: !mayWrite(skill) || skill.annotations.idempotentHint === true,
    inputs,
    fields: new Map(inputs.fields.map((field) => [placeOf(field.path), field])),
    plain: values.filter(survivesJson),
  }
}

export function ownSubjects(context: Context): Subject[] {
  return context.skills.flatMap((skill) => {
    if (skill.disabled) return []
    const inputs = context.inputs(skill)
    if (!inputs.unusable) return subjectOf(skill, inputs, true)
    context.notChecked({ skill: skill.name, reason: inputs.unusable })
    return []
  })
}

/** A parser may refuse names that it does not know, so with a library they go under one of its names. */
export function builtInSubjects(context: Context, own: Subject[]): Subject[] {
  return builtInSkills.flatMap((skill) => {
    const subject = subjectOf(skill, context.inputs(skill), false)
    if (context.library.skills.length === 0) return subject
    const host = own.find(({ fields }) => [...subject.fields.keys()].every((place) => !fields.has(place)))
    return host ? { ...subject, name: host.name, isIdempotent: host.isIdempotent } : []
  })
}

export function originalsOf(subject: Subject): Original[] {
  return subject.plain.map((value) => ({ subject, value }))
}

/** Leaves out what only the kinds of lossy and hostile JSON may hold, and what runtimes disagree on. */
export function survivesJson(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER && !Object.is(value, -0)
  if (typeof value === 'string') return value.isWellFormed() && value.length <= 2000
  if (Array.isArray(value)) return value.every(survivesJson)
  if (!isObject(value)) return true
  return Object.entries(value).every(([key, item]) => !(key in {}) && survivesJson(key) && survivesJson(item))
}

/** The strings that are free to hold any text. */
export function textPaths({ subject, value }: Original): Path[] {
  const paths: Path[] = []
  forEachLeaf(value, (leaf, path) => {
    if (typeof leaf !== 'string') return
    const role = subject.fields.get(placeOf(path))?.role
    if (role === 'text' || !subject.isOwn) paths.push(path)
  })
  return paths
}
