import { forEachLeaf, valueAt, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { succeeded } from '../../oracle/classifier.ts'
import { confirmed } from '../../schema/fields.ts'
import { creates } from '../effects.ts'
import { callFor, historyOf } from './templates.ts'
import { bindingsByName } from './bindings.ts'
import { isKey, isSoughtText } from './fields.ts'
import type { Base, Binding, ReadBackContext, Source, Survey, Write, Writer } from './types.ts'
import { producerOf, producersOf, writeOne } from './writes.ts'

/** A skill that acts on the records of a pair, as `delete_note` does on those of `add_note`. */
export interface Target {
  pair: Survey
  bindings: Binding[]
}

/** The pair whose records the skill acts on: the one that it has succeeded on, or else a near one that fits. */
export async function findTarget(
  context: ReadBackContext,
  skill: Skill,
  pairs: ReadonlyMap<string, Survey>,
  near: readonly Survey[],
): Promise<Target | undefined> {
  const args = await argumentsFor(context, skill)
  if (!args) return undefined
  const traced = trace(context, skill, args, pairs)
  if (traced) return withSoughtText(context, skill, traced)
  // A skill that has a pair of its own, or that makes new things, does not take another's name for its own.
  if (pairs.has(skill.name)) return undefined
  const pointers = context
    .inputs(skill)
    .fields.filter(
      (field) =>
        valueAt(args, field.path) !== undefined &&
        (field.role === 'id' || (!creates(skill) && (field.role === 'path' || isKey(field)))),
    )
  for (const pair of pointers.length > 0 ? near : []) {
    const all = bindingsByName(context, skill, args, pointers, pair.first)
    const isId = ({ path }: Binding): boolean =>
      pointers.some((field) => field.path === path && field.role === 'id')
    // Beside the record's own id, a title is what the skill sets, unless the id alone does not do.
    const byId = all.some(({ source }) => source.from === 'id') && !all.every(isId) ? [all.filter(isId)] : []
    for (const bindings of [...byId, all].filter(({ length }) => length > 0)) {
      const target = withSoughtText(context, skill, { pair, bindings })
      const act = await targetedBase(context, skill, target)()
      if (act && succeeded(await context.library.call(act.call))) return target
    }
  }
  return undefined
}

/** Arguments that have succeeded, or else plausible ones with any confirmation given. */
async function argumentsFor(
  { knowledge, inputs }: ReadBackContext,
  skill: Skill,
  bindings: readonly Binding[] = [],
): Promise<JsonObject | undefined> {
  const fresh = await knowledge.fresh(
    skill,
    bindings.map(({ path }) => path),
  )
  if (fresh) return fresh
  const minimal = inputs(skill).minimal()
  return minimal && confirmed(inputs(skill), minimal)
}

/** Follows the arguments back to the call that made what they refer to. */
function trace(
  context: ReadBackContext,
  skill: Skill,
  args: JsonObject,
  pairs: ReadonlyMap<string, Survey>,
): Target | undefined {
  const { fields } = context.inputs(skill)
  const links = fields.flatMap((field) => {
    const value = valueAt(args, field.path)
    const producer = producerOf(context, skill, field, args)
    if (!producer || !pairs.has(producer.skill) || isSoughtText(field, fields)) return []
    const id = producer.yields?.find((yielded) => String(yielded.value) === String(value))
    const sources: Source[] = id ? [{ from: 'id', key: id.key }] : []
    forEachLeaf(producer.args, (leaf, path) => {
      if (leaf === value) sources.push({ from: 'arguments', path })
    })
    return sources.slice(0, 1).map((source) => ({ producer, binding: { path: field.path, source } }))
  })
  const pair = pairs.get(links[0]?.producer.skill ?? '')
  return (
    pair && {
      pair,
      bindings: links.filter(({ producer }) => producer === links[0]?.producer).map(({ binding }) => binding),
    }
  )
}

/** An editing skill is told to replace the marker with which the record's text begins. */
function withSoughtText(context: ReadBackContext, skill: Skill, { pair, bindings }: Target): Target {
  const sought = context.inputs(skill).fields.find((field, _, all) => isSoughtText(field, all))
  const content = pair.fields.find((field) => !isKey(field))
  if (!sought || !content) return { pair, bindings }
  const source: Source = { from: 'arguments', path: content.path, part: 'first-word' }
  return { pair, bindings: [...bindings, { path: sought.path, source }] }
}

/** The skill's call on one record of its target. */
export async function actOn(
  context: ReadBackContext,
  skill: Skill,
  { bindings }: Target,
  record: Write,
): Promise<Base | undefined> {
  const args = await argumentsFor(context, skill, bindings)
  const call = args && callFor(context, { skill, args, bindings }, record)
  if (!call) return undefined
  const others = producersOf(context, skill, call.args).filter(
    (earlier) => earlier.skill !== record.call.skill,
  )
  return { call, before: [...others, ...historyOf(record)] }
}

/** Arguments that act on a new record each time. */
export function targetedBase(context: ReadBackContext, skill: Skill, target: Target): Writer['base'] {
  return async () => {
    const record = await writeOne(context, target.pair)
    return record && actOn(context, skill, target, record)
  }
}
