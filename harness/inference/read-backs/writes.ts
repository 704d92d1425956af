import type { EarlierCall } from '../../core/finding.ts'
import type { Field } from '../../core/inputs.ts'
import { valueAt, withValueAt, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { succeeded } from '../../oracle/classifier.ts'
import { soughtText } from './fields.ts'
import type { Base, Draft, ReadBackContext, Write, Writer } from './types.ts'

/** The draft with new markers in those fields. One that it has already is replaced, and any text around it kept. */
export function marked(context: ReadBackContext, base: Base, fields: readonly Field[]): Draft {
  const inputs = context.inputs(context.library.skill(base.call.skill) as Skill)
  const marks = new Map<Field, string>()
  let { args } = base.call
  for (const field of fields) {
    const [marker, old] = [context.markers.next(), base.marks?.get(field)]
    const text = old === undefined ? marker : String(valueAt(args, field.path)).replaceAll(old, marker)
    const changed = inputs.withField(args, field.path, text)
    if (changed) marks.set(field, marker)
    args = changed ?? args
  }
  return { call: { skill: base.call.skill, args }, marks, before: base.before }
}

export async function draft(context: ReadBackContext, writer: Writer): Promise<Draft | undefined> {
  const base = await writer.base()
  return base && marked(context, base, writer.fields)
}

/** The draft with another value in one place, whether or not its schema allows it. */
export function amended(original: Draft, { path }: Pick<Field, 'path'>, value: unknown): Draft {
  return {
    ...original,
    call: { ...original.call, args: withValueAt(original.call.args, path, value) as JsonObject },
  }
}

export async function send({ library }: ReadBackContext, write: Draft): Promise<Write> {
  return { ...write, outcome: await library.call(write.call) }
}

/** A new record, if the writer acknowledges it. */
export async function writeOne(context: ReadBackContext, writer: Writer): Promise<Write | undefined> {
  const drafted = await draft(context, writer)
  const write = drafted && (await send(context, drafted))
  return succeeded(write?.outcome) ? write : undefined
}

/** The calls that made what the value refers to. Text that the skill itself once wrote refers to nothing. */
export function producersOf({ knowledge }: ReadBackContext, skill: Skill, value: unknown): EarlierCall[] {
  return knowledge.prerequisites(value).filter((earlier) => earlier.skill !== skill.name)
}

/** The call that made what the field refers to in these arguments. */
export function producerOf(
  context: ReadBackContext,
  skill: Skill,
  { name, path }: Field,
  args: JsonObject,
): EarlierCall | undefined {
  const value = valueAt(args, path)
  return typeof value === 'object' ? undefined : producersOf(context, skill, { [name]: value }).at(-1)
}

/** Arguments from what the engine has learnt. */
export function learntBase(context: ReadBackContext, skill: Skill): Writer['base'] {
  return async () => {
    const args = await context.knowledge.fresh(skill)
    return args && { call: { skill: skill.name, args }, before: producersOf(context, skill, args) }
  }
}

/** A first write, with markers in all the skill's free text, or else in as much of it as it accepts. */
export async function learnToMark(
  context: ReadBackContext,
  skill: Skill,
  base: Writer['base'],
): Promise<{ writer: Writer; first: Write | undefined } | undefined> {
  const sample = await base()
  if (!sample) return undefined
  const first = await send(context, marked(context, sample, freeText(context, skill, sample.call.args)))
  const candidates = [...first.marks.keys()]
  if (succeeded(first.outcome)) return { writer: { skill, fields: candidates, base }, first }
  const fields: Field[] = []
  for (const field of candidates)
    if (await writeOne(context, { skill, fields: [...fields, field], base })) fields.push(field)
  return { writer: { skill, fields, base }, first: undefined }
}

/** Text that refers to nothing: the fields that are filled, then optional ones. */
function freeText(context: ReadBackContext, skill: Skill, args: JsonObject): Field[] {
  const isFilled = ({ path }: Field): boolean => valueAt(args, path) !== undefined
  const isFree = (field: Field): boolean =>
    isFilled(field)
      ? !producerOf(context, skill, field, args)
      : field.path.length <= 2 && !('default' in field.schema && field.schema.default)
  const takesText = ({ role, types, schema }: Field): boolean =>
    role === 'text' || (role === 'other' && types.length > 2 && types.includes('string') && !schema.enum)
  const { fields } = context.inputs(skill)
  const sought = soughtText(fields)
  return fields
    .filter((field) => takesText(field) && isFree(field) && field !== sought)
    .toSorted((a, b) => Number(isFilled(b)) - Number(isFilled(a)))
}
