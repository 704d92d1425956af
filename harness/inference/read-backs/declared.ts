import { GateError } from '../../core/errors.ts'
import { forEachLeaf, mapStrings, valueAt, type JsonObject, type Path } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import type { SuiteContext } from '../../core/suite.ts'
import { groupBy } from '../../evidence/groups.ts'
import type { CallTemplate, Binding, ReadBackContext, Writer } from './types.ts'

const placeholder = '{marker}'

export interface DeclaredPair {
  writer: Skill
  writeArgs: JsonObject | undefined
  reader: Skill
  readArgs: JsonObject | undefined
}

/** The config's pairs by writer, or a `GateError` that says why one cannot be used. */
export function readDeclarations({
  library,
  settings,
  launcher,
}: Pick<SuiteContext, 'library' | 'settings' | 'launcher'>): Map<Skill, DeclaredPair[]> {
  const find = (name: string): Skill => {
    const skill = library.skill(name)
    if (!skill) throw new GateError(`state.pairs names ${name}, which the library does not declare.`)
    const access = library.access(skill)
    if (access.level === 'generated') return skill
    throw new GateError(`state.pairs names ${name}, which may not be called: ${access.reason}.`)
  }
  const declarations = mapStrings(settings.state.pairs, launcher.expand).map(({ write, read }) => ({
    writer: find(write.skill),
    writeArgs: write.args,
    reader: find(read.skill),
    readArgs: read.args,
  }))
  return groupBy(declarations, ({ writer }) => writer)
}

/** Marks the fields that are the placeholder, or failing those the ones that hold it, as an SQL statement may. */
export function declaredWriter(context: ReadBackContext, skill: Skill, args: JsonObject): Writer {
  const holding = context.inputs(skill).fields.filter(({ path }) => {
    const value = valueAt(args, path)
    return typeof value === 'string' && value.includes(placeholder)
  })
  if (holding.length === 0)
    throw new GateError(`state.pairs: no argument that ${skill.name} declares holds "${placeholder}".`)
  const whole = holding.filter(({ path }) => valueAt(args, path) === placeholder)
  const fields = whole.length > 0 ? whole : holding
  return {
    skill,
    fields,
    async base() {
      const marker = context.markers.next()
      const call = {
        skill: skill.name,
        args: mapStrings(args, (text) => text.replaceAll(placeholder, marker)),
      }
      return { call, marks: new Map(fields.map((field) => [field, marker])), before: [] }
    },
  }
}

/** `{write.key}` takes a value from the write's arguments, and `{result.id}` from its answer. */
export function declaredTemplate(skill: Skill, args: JsonObject): CallTemplate {
  const bindings: Binding[] = []
  forEachLeaf(args, (leaf, path) => {
    const [, side, steps] = /^\{(write|result)((?:\.[^.{}]+)*)\}$/.exec(String(leaf)) ?? []
    const inner: Path = steps?.split('.').slice(1) ?? []
    if (side)
      bindings.push({ path, source: { from: side === 'write' ? 'arguments' : 'result', path: inner } })
  })
  return { skill, args, bindings }
}
