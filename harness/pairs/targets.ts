import { forEachLeaf, valueAt, type JsonObject } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { aimAt, historyOf } from './aims.ts'
import { isSoughtText, isKey } from './fields.ts'
import type { Aim, Binding, Draft, Ground, Pair, Source, Write, Writer } from './types.ts'
import { makerOf, makersOf, writeOne } from './writes.ts'

/** A skill that acts on the records of a pair, as `delete_note` does on those of `add_note`. */
export interface Target<Made extends Pair = Pair> {
  pair: Made
  bindings: Binding[]
}

/** Follows the arguments with which the skill succeeded back to the calls that made what they refer to. */
export function targetOf<Made extends Pair>(
  ground: Ground,
  skill: Skill,
  args: JsonObject,
  pairs: ReadonlyMap<string, Made>,
): Target<Made> | undefined {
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
  if (!pair) return undefined
  const bindings = links.filter(({ maker }) => maker === links[0]?.maker).map(({ binding }) => binding)
  // An editing skill is told to replace the marker with which the record's text begins.
  const sought = fields.find((field) => isSoughtText(field, fields))
  const content = pair.fields.find((field) => !isKey(field))
  if (sought && content)
    bindings.push({
      path: sought.path,
      source: { from: 'arguments', path: content.path, part: 'first-word' },
    })
  return { pair, bindings }
}

/** The skill's call on one record of its target. */
export async function actOn(
  ground: Ground,
  skill: Skill,
  { bindings }: Target,
  record: Write,
): Promise<Omit<Draft, 'marks'> | undefined> {
  const args = await ground.knowledge.fresh(skill)
  const aim: Aim | undefined = args && { skill, args, bindings }
  const call = aim && aimAt(ground, aim, record)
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
