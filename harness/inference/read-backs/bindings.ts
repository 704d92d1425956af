// Which values of a write another skill could find it by.
import type { Field } from '../../core/inputs.ts'
import { valueAt, type JsonObject } from '../../core/json.ts'
import { mayWrite, type Skill } from '../../core/skill.ts'
import { distinct } from '../../evidence/groups.ts'
import { mayNamePageSize, namesSearchTerm } from '../../lexicon/fields.ts'
import { glossed } from '../../lexicon/glossary.ts'
import { isScalar } from '../../schema/fields.ts'
import { affinity, named, type NamedValue, nounsFor, strongMatch } from '../affinity.ts'
import { valuesInArguments } from '../extraction.ts'
import { overlap } from '../names.ts'
import { isNewIn } from '../new-records.ts'
import { idsIn } from './templates.ts'
import type { Binding, CallTemplate, ReadBackContext, Write } from './types.ts'

const maxTemplates = 6
const largePage = 1000

/** The values of a write that could fill the skill's field, likeliest first, and whether each has a like name. */
function bindingsFor(
  { library, inputs }: ReadBackContext,
  { skill, args }: Omit<CallTemplate, 'bindings'>,
  field: Field,
  write: Write,
): { binding: Binding; isAlike: boolean }[] {
  const writer = library.skill(write.call.skill) as Skill
  const { path } = field
  const sent = valuesInArguments(write.call.args)
  const kinds = nounsFor(skill, field)
  // A skill that may write must not be given what it could take for the id of a record that is not ours.
  const isSafe = ({ value, nouns }: NamedValue): boolean =>
    !mayWrite(skill) || String(value).length >= 8 || kinds.length === 0 || overlap(kinds, nouns)
  const ids = idsIn(write).filter((id) => !mayWrite(skill) || isNewIn(writer, id, sent))
  const isMarker = ({ value }: NamedValue): boolean => [...write.marks.values()].includes(String(value))
  const isDay = ({ value }: NamedValue): boolean =>
    field.role === 'time' && /^\d{4}-\d\d-\d\d/.test(String(value))

  const scoreOf = (offered: NamedValue): number =>
    Math.max(affinity(skill, field, offered), isDay(offered) ? strongMatch : 0)
  const rank = (offered: NamedValue): number => {
    const suits = field.role === 'id' ? offered.from === 'result' : isMarker(offered)
    const likeness =
      scoreOf(offered) < strongMatch ? 0 : scoreOf(offered) + Number(offered.key === field.name)
    return 8 * likeness + 2 * Number(suits) + Number(typeof offered.value === 'string')
  }
  const sourceOf = (offered: NamedValue): Binding['source'] => {
    if (offered.from === 'result') return { from: 'id', key: offered.key }
    const holdsDay = String(valueAt(args, path)).length === 'yyyy-mm-dd'.length
    const needsDay =
      field.role === 'time' && (holdsDay || !inputs(skill).withField(args, path, offered.value))
    // A search by the first word still finds the record when more text follows the marker.
    const isSought = isMarker(offered) && namesSearchTerm.test(glossed(field))
    return {
      from: 'arguments',
      path: offered.path,
      part: needsDay ? 'day' : isSought ? 'first-word' : undefined,
    }
  }
  return [
    ...ids.map((id) => named(writer, 'result', id)).filter(isSafe),
    ...sent.map((each) => named(writer, 'arguments', each)),
  ]
    .toSorted((a, b) => rank(b) - rank(a))
    .map((offered) => ({
      binding: { path, source: sourceOf(offered) },
      isAlike: scoreOf(offered) >= strongMatch,
    }))
}

/** For each of the fields, the write's value of a like name, if it has one. */
export function bindingsByName(
  context: ReadBackContext,
  call: Omit<CallTemplate, 'bindings'>,
  fields: readonly Field[],
  write: Write,
): Binding[] {
  return fields.flatMap((field) => {
    const [best] = bindingsFor(context, call, field, write)
    return best?.isAlike ? [best.binding] : []
  })
}

/** The arguments with the largest page that the schema allows. */
function widened(context: ReadBackContext, skill: Skill, args: JsonObject): JsonObject {
  const inputs = context.inputs(skill)
  const field = inputs.fields.find(
    (field) =>
      field.path.length === 1 && !field.types.includes('string') && mayNamePageSize.test(glossed(field)),
  )
  const most =
    typeof field?.schema.maximum === 'number' ? Math.min(field.schema.maximum, largePage) : largePage
  return (field && inputs.withField(args, field.path, most)) ?? args
}

/** Ways in which a reader might be asked for what was written, likeliest first. */
export function candidateTemplates(
  context: ReadBackContext,
  reader: Skill,
  known: JsonObject | undefined,
  write: Write,
): CallTemplate[] {
  const inputs = context.inputs(reader)
  const minimal = inputs.minimal()
  if (!minimal) return []
  const args = Object.keys(minimal).length === 0 ? minimal : (known ?? minimal)
  const scalars = inputs.fields.filter(isScalar)
  const filled = scalars.filter(({ path }) => valueAt(args, path) !== undefined)
  const optional = scalars.filter(
    (field) => field.path.length === 1 && !filled.includes(field) && field.types.includes('string'),
  )

  const call = { skill: reader, args }
  const byName = bindingsByName(context, call, filled, write)
  const isUnbound = (field: Field): boolean =>
    field.types.includes('string') && !byName.some(({ path }) => path === field.path)
  // One field, such as a search term, is also tried with values whose names say nothing.
  const open = filled.find(isUnbound) ?? filled[0]
  const offers = open ? bindingsFor(context, call, open, write).slice(0, 3) : []
  // Where the write had a path, its text names no file.
  const guesses = offers.filter(({ isAlike }) => isAlike || open?.role !== 'path' || !offers[0]?.isAlike)
  const choices: Binding[][] = [
    byName,
    ...guesses.map(({ binding }) => [...byName.filter(({ path }) => path !== binding.path), binding]),
    ...bindingsByName(context, call, optional, write).map((binding) => [...byName, binding]),
  ]
  const tried = distinct(choices).slice(0, maxTemplates)
  return [...new Set([widened(context, reader, args), args])].flatMap((base) =>
    tried.map((bindings) => ({ skill: reader, args: base, bindings })),
  )
}
