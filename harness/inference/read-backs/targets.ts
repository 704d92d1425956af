import { forEachLeaf, valueAt, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { succeeded } from '../../oracle/classifier.ts'
import { confirmed } from '../../schema/fields.ts'
import { creates } from '../effects.ts'
import { aimAt, historyOf } from './aims.ts'
import { bindingsByName } from './bindings.ts'
import { isKey, isSoughtText } from './fields.ts'
import type { Base, Binding, Ground, Source, Survey, Write, Writer } from './types.ts'
import { makerOf, makersOf, writeOne } from './writes.ts'

/** A skill that acts on the records of a pair, as `delete_note` does on those of `add_note`. */
export interface Target {
  pair: Survey
  bindings: Binding[]
}

/** The pair whose records the skill acts on: the one that it has succeeded on, or else a near one that fits. */
export async function findTarget(
  ground: Ground,
  skill: Skill,
  pairs: ReadonlyMap<string, Survey>,
  near: readonly Survey[],
): Promise<Target | undefined> {
  const args = await argumentsFor(ground, skill)
  if (!args) return undefined
  const traced = trace(ground, skill, args, pairs)
  if (traced) return withSoughtText(ground, skill, traced)
  // A skill that has a pair of its own, or that makes new things, does not take another's name for its own.
  if (pairs.has(skill.name)) return undefined
  const pointers = ground
    .inputs(skill)
    .fields.filter(
      (field) =>
        valueAt(args, field.path) !== undefined &&
        (field.role === 'id' || (!creates(skill) && (field.role === 'path' || isKey(field)))),
    )
  for (const pair of pointers.length > 0 ? near : []) {
    const bindings = bindingsByName(ground, skill, args, pointers, pair.first)
    const target = withSoughtText(ground, skill, { pair, bindings })
    const act = bindings.length > 0 ? await targetedBase(ground, skill, target)() : undefined
    if (act && succeeded(await ground.library.call(act.call))) return target
  }
  return undefined
}

/** Arguments that have succeeded, or else plausible ones with any confirmation given: the record is ours. */
async function argumentsFor(
  { knowledge, inputs }: Ground,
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
  ground: Ground,
  skill: Skill,
  args: JsonObject,
  pairs: ReadonlyMap<string, Survey>,
): Target | undefined {
  const { fields } = ground.inputs(skill)
  const links = fields.flatMap((field) => {
    const value = valueAt(args, field.path)
    const maker = makerOf(ground, skill, field, args)
    if (!maker || !pairs.has(maker.skill) || isSoughtText(field, fields)) return []
    const id = maker.yields?.find((yielded) => String(yielded.value) === String(value))
    const sources: Source[] = id ? [{ from: 'id', key: id.key }] : []
    forEachLeaf(maker.args, (leaf, path) => {
      if (leaf === value) sources.push({ from: 'arguments', path })
    })
    return sources.slice(0, 1).map((source) => ({ maker, binding: { path: field.path, source } }))
  })
  const pair = pairs.get(links[0]?.maker.skill ?? '')
  return (
    pair && {
      pair,
      bindings: links.filter(({ maker }) => maker === links[0]?.maker).map(({ binding }) => binding),
    }
  )
}

/** An editing skill is told to replace the marker with which the record's text begins. */
function withSoughtText(ground: Ground, skill: Skill, { pair, bindings }: Target): Target {
  const sought = ground.inputs(skill).fields.find((field, _, all) => isSoughtText(field, all))
  const content = pair.fields.find((field) => !isKey(field))
  if (!sought || !content) return { pair, bindings }
  const source: Source = { from: 'arguments', path: content.path, part: 'first-word' }
  return { pair, bindings: [...bindings, { path: sought.path, source }] }
}

/** The skill's call on one record of its target. */
export async function actOn(
  ground: Ground,
  skill: Skill,
  { bindings }: Target,
  record: Write,
): Promise<Base | undefined> {
  const args = await argumentsFor(ground, skill, bindings)
  const call = args && aimAt(ground, { skill, args, bindings }, record)
  if (!call) return undefined
  const others = makersOf(ground, skill, call.args).filter((earlier) => earlier.skill !== record.call.skill)
  return { call, before: [...others, ...historyOf(record)] }
}

/** Arguments that act on a new record each time. */
export function targetedBase(ground: Ground, skill: Skill, target: Target): Writer['base'] {
  return async () => {
    const record = await writeOne(ground, target.pair)
    return record && actOn(ground, skill, target, record)
  }
}
