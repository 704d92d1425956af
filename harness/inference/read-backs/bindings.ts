import type { Field } from '../../core/inputs.ts'
import { forEachLeaf, valueAt, type JsonObject, type Path } from '../../core/json.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { namesSearchTerm } from '../../lexicon/fields.ts'
import { nounsOf, parseKey } from '../names.ts'
import { isNewIn } from '../new-records.ts'
import { valuesInArguments, type ExtractedValue } from '../extraction.ts'
import { idsIn } from './templates.ts'
import { spelt } from './fields.ts'
import type { Binding, ReadBackContext, Source, Write } from './types.ts'

/** A value in a write by which another skill might find it. */
interface Handle {
  key: string
  value: unknown
  /** The properties on the way to it. */
  within: Path
  source: Source
  isMarker: boolean
}

function handlesOf(write: Write, user: Skill, writer: Skill): Handle[] {
  const markers = new Set(write.marks.values())
  const sent = valuesInArguments(write.call.args)
  const isOurs = (id: ExtractedValue): boolean =>
    isNewIn(writer, id, sent) && parseKey(id.key).nouns.every((noun) => nounsOf(writer).includes(noun))
  const handles = idsIn(write)
    .filter((id) => !mayWrite(user) || isOurs(id))
    .map(({ key, value, path }): Handle => ({
      key,
      value,
      within: path,
      source: { from: 'id', key },
      isMarker: false,
    }))
  forEachLeaf(write.call.args, (value, path) => {
    const key = String(path.findLast((step) => typeof step === 'string'))
    if (typeof value === 'string' || typeof value === 'number')
      handles.push({
        key,
        value,
        within: path,
        source: { from: 'arguments', path },
        isMarker: markers.has(value as string),
      })
  })
  return handles
}

/** Whether a skill that may write could take this value for the id of a record that is not ours. */
function couldNameAnother(user: Skill, field: Field, writer: Skill, { key, value, within }: Handle): boolean {
  if (!mayWrite(user) || String(value).length >= 8) return false
  const { nouns } = parseKey(field.name)
  const kinds = nouns.length > 0 ? nouns : nounsOf(user)
  const made = [
    ...nounsOf(writer),
    ...parseKey(key).nouns,
    ...within.flatMap((step) => parseKey(String(step)).head),
  ]
  return kinds.length > 0 && !kinds.some((noun) => made.includes(noun))
}

/** 3 for the same name, 2 for `note_id` and `id`, 1 for `note_id` and `list_id`, or for two times. */
function likeness(field: Field, { key, value }: Handle): number {
  const [ours, theirs] = [parseKey(field.name), parseKey(key)]
  if (ours.head !== theirs.head)
    return field.role === 'time' && /^\d{4}-\d\d-\d\d/.test(String(value)) ? 1 : 0
  if (ours.nouns.join() === theirs.nouns.join()) return 3
  return ours.nouns.length === 0 || theirs.nouns.length === 0 ? 2 : 1
}

function suitability(field: Field, handle: Handle): number {
  const suits = field.role === 'id' ? handle.source.from === 'id' : handle.isMarker
  return 4 * likeness(field, handle) + 2 * Number(suits) + Number(typeof handle.value === 'string')
}

function bindingOf(
  context: ReadBackContext,
  skill: Skill,
  args: JsonObject,
  field: Field,
  handle: Handle,
): Binding {
  const { path } = field
  if (handle.source.from !== 'arguments') return { path, source: handle.source }
  const holdsDay = String(valueAt(args, path)).length === 'yyyy-mm-dd'.length
  const needsDay =
    field.role === 'time' && (holdsDay || !context.inputs(skill).withField(args, path, handle.value))
  // A search by the first word still finds the record when more text follows the marker.
  const part = needsDay
    ? 'day'
    : handle.isMarker && namesSearchTerm.test(spelt(field))
      ? 'first-word'
      : undefined
  return { path, source: { ...handle.source, part } }
}

/** The values of a write that could fill the skill's field, likeliest first, and whether each has a like name. */
export function bindingsFor(
  context: ReadBackContext,
  skill: Skill,
  args: JsonObject,
  field: Field,
  write: Write,
): { binding: Binding; isAlike: boolean }[] {
  const writer = context.library.skill(write.call.skill) as Skill
  return handlesOf(write, skill, writer)
    .filter((handle) => handle.source.from !== 'id' || !couldNameAnother(skill, field, writer, handle))
    .toSorted((a, b) => suitability(field, b) - suitability(field, a))
    .map((handle) => ({
      binding: bindingOf(context, skill, args, field, handle),
      isAlike: likeness(field, handle) > 0,
    }))
}

/** For each of the fields, the write's value of a like name, if it has one. */
export function bindingsByName(
  context: ReadBackContext,
  skill: Skill,
  args: JsonObject,
  fields: readonly Field[],
  write: Write,
): Binding[] {
  return fields.flatMap((field) => {
    const [best] = bindingsFor(context, skill, args, field, write)
    return best?.isAlike ? [best.binding] : []
  })
}
