import type { Field } from '../core/inputs.ts'
import { forEachLeaf, valueAt, type JsonObject } from '../core/json.ts'
import { mayWrite, type Skill } from '../core/skill.ts'
import { nounsOf, parseKey } from '../evidence/names.ts'
import { idsIn } from './aims.ts'
import { isScalar, spelt } from './fields.ts'
import type { Aim, Binding, Ground, Source, Write } from './types.ts'

/** A value in a write by which another skill might find it. */
interface Handle {
  key: string
  value: unknown
  source: Source
  isMarker: boolean
}

const maxAims = 6
const largePage = 1000
const pageSize = /^(limit|(max|num|top)( \w+)?|count|(page )?size|per page|first|n|k)$/
const searchTerm = /\b(query|q|search|keywords?|terms?|text|contains|filter|pattern)$/

function handlesOf(write: Write, user: Skill, writer: Skill): Handle[] {
  const markers = new Set(write.marks.values())
  const subject = nounsOf(writer)
  // Note 3 is ours, but user 3 is not, and a skill that may write gets only what is ours.
  const isSafe = ({ key }: { key: string }): boolean =>
    !mayWrite(user) || parseKey(key).nouns.every((noun) => subject.includes(noun))
  const handles = idsIn(write)
    .filter(isSafe)
    .map(({ key, value }): Handle => ({ key, value, source: { from: 'id', key }, isMarker: false }))
  forEachLeaf(write.call.args, (value, path) => {
    const key = String(path.findLast((step) => typeof step === 'string'))
    if (typeof value === 'string' || typeof value === 'number')
      handles.push({
        key,
        value,
        source: { from: 'arguments', path },
        isMarker: markers.has(value as string),
      })
  })
  return handles
}

/** Whether a skill that may write could take this value for the id of a record that is not ours. */
function couldNameAnother(user: Skill, field: Field, writer: Skill, { value }: Handle): boolean {
  if (!mayWrite(user) || String(value).length >= 8) return false
  const { nouns } = parseKey(field.name)
  const kinds = nouns.length > 0 ? nouns : nounsOf(user)
  return kinds.length > 0 && !kinds.some((noun) => nounsOf(writer).includes(noun))
}

/** 2 for the same name, 1 for the same kind of thing, as `note_id` and `id` are. */
function likeness(field: Field, { key, value }: Handle): number {
  const [ours, theirs] = [parseKey(field.name), parseKey(key)]
  if (ours.head === theirs.head) return ours.nouns.join() === theirs.nouns.join() ? 2 : 1
  return field.role === 'time' && /^\d{4}-\d\d-\d\d/.test(String(value)) ? 1 : 0
}

function promise(field: Field, handle: Handle): number {
  const suits = field.role === 'id' ? handle.source.from === 'id' : handle.isMarker
  return 4 * likeness(field, handle) + 2 * Number(suits) + Number(typeof handle.value === 'string')
}

function bindingOf(ground: Ground, skill: Skill, args: JsonObject, field: Field, handle: Handle): Binding {
  const { path } = field
  const needsDay =
    field.role === 'time' &&
    handle.source.from === 'arguments' &&
    (String(valueAt(args, path)).length === 10 || !ground.inputs(skill).withField(args, path, handle.value))
  if (handle.source.from !== 'arguments') return { path, source: handle.source }
  // A search by the first word still finds the record when more text follows the marker.
  const part = needsDay ? 'day' : handle.isMarker && searchTerm.test(spelt(field)) ? 'first-word' : undefined
  return { path, source: { ...handle.source, part } }
}

/** The arguments with the largest page that the schema allows. */
function widened(ground: Ground, skill: Skill, args: JsonObject): JsonObject {
  const inputs = ground.inputs(skill)
  const field = inputs.fields.find(
    (field) => field.path.length === 1 && !field.types.includes('string') && pageSize.test(spelt(field)),
  )
  const most =
    typeof field?.schema.maximum === 'number' ? Math.min(field.schema.maximum, largePage) : largePage
  return (field && inputs.withField(args, field.path, most)) ?? args
}

/** Ways in which a reader might be asked for what was written, likeliest first. */
export function candidateAims(
  ground: Ground,
  reader: Skill,
  known: JsonObject | undefined,
  write: Write,
): Aim[] {
  const inputs = ground.inputs(reader)
  const minimal = inputs.minimal()
  if (!minimal) return []
  const writer = ground.library.skill(write.call.skill) as Skill
  const args = Object.keys(minimal).length === 0 ? minimal : (known ?? minimal)
  const scalars = inputs.fields.filter(isScalar)
  const filled = scalars.filter(({ path }) => valueAt(args, path) !== undefined)
  const handles = handlesOf(write, reader, writer)
  const handlesFor = (field: Field): Handle[] =>
    handles
      .filter((handle) => handle.source.from !== 'id' || !couldNameAnother(reader, field, writer, handle))
      .toSorted((a, b) => promise(field, b) - promise(field, a))
  const bind = (field: Field, handle: Handle): Binding => bindingOf(ground, reader, args, field, handle)
  const alike = (fields: Field[]): Binding[] =>
    fields.flatMap((field) =>
      handlesFor(field)
        .slice(0, 1)
        .filter((handle) => likeness(field, handle) > 0)
        .map((handle) => bind(field, handle)),
    )

  const byName = alike(filled)
  const unmatched = filled.filter(
    ({ path, types }) => types.includes('string') && !byName.some((binding) => binding.path === path),
  )
  const optional = scalars.filter(
    (field) => field.path.length === 1 && !filled.includes(field) && field.types.includes('string'),
  )
  const choices: Binding[][] = [
    byName,
    ...[...unmatched, ...filled].slice(0, 1).flatMap((field) =>
      handlesFor(field)
        .slice(0, 3)
        .map((handle) => [...byName.filter(({ path }) => path !== field.path), bind(field, handle)]),
    ),
    ...alike(optional)
      .slice(0, 2)
      .map((binding) => [...byName, binding]),
  ]
  const distinct = [
    ...new Map(choices.map((bindings) => [JSON.stringify(bindings), bindings])).values(),
  ].slice(0, maxAims)
  return [...new Set([widened(ground, reader, args), args])].flatMap((base) =>
    distinct.map((bindings) => ({ skill: reader, args: base, bindings })),
  )
}
