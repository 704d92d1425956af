import type { Outcome } from '../../core/call.ts'
import { valueAt, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { succeeded } from '../../oracle/classifier.ts'
import { confirmed } from '../../schema/fields.ts'
import { creates } from '../effects.ts'
import { callFor, historyOf, idsIn, readAll } from './templates.ts'
import { bindingsByName } from './bindings.ts'
import { isKey, soughtText } from './fields.ts'
import { markersIn } from './markers.ts'
import type { Base, Binding, ReadBackContext, Survey, Write, Writer } from './types.ts'
import { marked, producersOf, send, writeOne } from './writes.ts'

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
  const traced = linkedTarget(context, skill, pairs)
  if (traced) return withSoughtText(context, skill, traced)
  // A skill that has a pair of its own, or that makes new things, does not take another's name for its own.
  const args = pairs.has(skill.name) ? undefined : await argumentsFor(context, skill)
  if (!args) return undefined
  const pointers = context
    .inputs(skill)
    .fields.filter(
      (field) =>
        valueAt(args, field.path) !== undefined &&
        (field.role === 'id' || (!creates(skill) && (field.role === 'path' || isKey(field)))),
    )
  for (const pair of pointers.length > 0 ? near : []) {
    const all = bindingsByName(context, { skill, args }, pointers, pair.first)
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

/** The pair from which exploring gave the skill its values. */
function linkedTarget(
  { knowledge, inputs }: ReadBackContext,
  skill: Skill,
  pairs: ReadonlyMap<string, Survey>,
): Target | undefined {
  const sought = soughtText(inputs(skill).fields)
  const links = knowledge
    .links(skill)
    .filter(({ from, source, path }) => source && pairs.has(from) && path.join() !== sought?.path.join())
  const pair = pairs.get(links[0]?.from ?? '')
  if (!pair) return undefined
  const bindings = links
    .filter(({ from }) => from === pair.skill.name)
    .map(({ path, key, source }): Binding => {
      const isId = source!.side === 'result' && idsIn(pair.first).some((id) => id.key === key)
      return { path, source: isId ? { from: 'id', key } : { from: source!.side, path: source!.path } }
    })
  return { pair, bindings }
}

/** An editing skill is told to replace the marker with which the record's text begins. */
function withSoughtText(context: ReadBackContext, skill: Skill, { pair, bindings }: Target): Target {
  const sought = soughtText(context.inputs(skill).fields)
  const content = pair.fields.find((field) => !isKey(field))
  if (!sought || !content) return { pair, bindings }
  const source: Binding['source'] = { from: 'arguments', path: content.path, part: 'first-word' }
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

/** What the skill is seen to do to a new record of its target, whatever it is called. */
export async function observeEffect(
  context: ReadBackContext,
  { skill, fields }: Survey,
  target: Target,
): Promise<'deletes' | 'updates' | undefined> {
  const record = await writeOne(context, target.pair)
  const base = record && (await actOn(context, skill, target, record))
  if (!record || !base) return undefined
  const read = (): Promise<Outcome[]> =>
    readAll(
      context,
      target.pair.views.map((view) => callFor(context, view, record)),
    )
  const shown = (answers: Outcome[], { marks }: Write): number =>
    [...marks.values()].filter((marker) =>
      answers.some((answer) => succeeded(answer) && markersIn(answer).has(marker)),
    ).length
  const before = await read()
  const write = await send(context, marked(context, base, fields))
  const after = await read()
  if (!succeeded(write.outcome) || shown(after, record) >= shown(before, record)) return undefined
  if (shown(after, write) > 0) return 'updates'
  return fields.length === 0 && shown(after, record) === 0 ? 'deletes' : undefined
}
