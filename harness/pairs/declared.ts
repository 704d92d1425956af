import { GateError } from '../core/errors.ts'
import { forEachLeaf, mapStrings, valueAt, type Path } from '../core/json.ts'
import type { DeclaredPair } from '../core/settings/state.ts'
import type { Skill } from '../core/skill.ts'
import type { Aim, Binding, Ground, Writer } from './types.ts'

const placeholder = '{marker}'

/** The skills that a declared pair names, or a `GateError` that says why they cannot be used. */
export function skillsOf({ library }: Ground, { write, read }: DeclaredPair): [writer: Skill, reader: Skill] {
  const find = (name: string): Skill => {
    const skill = library.skill(name)
    if (!skill) throw new GateError(`state.pairs names ${name}, which the library does not declare.`)
    const access = library.access(skill)
    if (access.level !== 'generated')
      throw new GateError(`state.pairs names ${name}, which may not be called: ${access.reason}.`)
    return skill
  }
  return [find(write.skill), find(read.skill)]
}

/** A field that is exactly the placeholder is marked. Inside other text it only makes that text new. */
export function declaredWriter(ground: Ground, skill: Skill, args: Record<string, unknown>): Writer {
  const fields = ground.inputs(skill).fields.filter(({ path }) => valueAt(args, path) === placeholder)
  if (fields.length === 0)
    throw new GateError(`state.pairs: no argument of ${skill.name} in its schema is "${placeholder}".`)
  return {
    skill,
    fields,
    async base() {
      const marker = ground.markers.next()
      return {
        call: { skill: skill.name, args: mapStrings(args, (text) => text.replaceAll(placeholder, marker)) },
        before: [],
      }
    },
  }
}

/** `{write.key}` takes a value from the write's arguments, and `{result.id}` from its answer. */
export function declaredAim(skill: Skill, args: Record<string, unknown>): Aim {
  const bindings: Binding[] = []
  forEachLeaf(args, (leaf, path) => {
    const [, side, steps] = /^\{(write|result)((?:\.[^.{}]+)*)\}$/.exec(String(leaf)) ?? []
    const inner: Path = steps?.split('.').slice(1) ?? []
    if (side)
      bindings.push({ path, source: { from: side === 'write' ? 'arguments' : 'result', path: inner } })
  })
  return { skill, args, bindings }
}
