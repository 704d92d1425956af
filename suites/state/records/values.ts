// Numbers, switches and choices must be kept, where a record shows them under the field's name.
import type { Field } from '../../../harness/core/inputs.ts'
import { allowsFalsy, givesZeroAMeaning } from '../../../harness/evidence/numbers.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { severityFor } from '../../../harness/inference/announcements.ts'
import { creates } from '../../../harness/inference/effects.ts'
import {
  amended,
  draft,
  type Draft,
  marked,
  type Survey,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import { replacesWhole } from '../../../harness/lexicon/descriptions.ts'
import { namesPosition } from '../../../harness/lexicon/fields.ts'
import { glossed } from '../../../harness/lexicon/glossary.ts'
import { propertyNamed } from '../../../harness/oracle/data.ts'
import type { Failure, StateContext } from '../context.ts'
import { objectsOf, type Reading, readRecords } from '../readings.ts'
import { TestCase } from '../test-case.ts'
import type { Property } from '../verify.ts'
import type { Action } from './action.ts'
import { idleDraft, madeNewVersion } from './updates.ts'

type Shown = Reading & { value: unknown }

const falsyHint =
  'Test for absence and not for falsiness, since 0 and false are values: use ?? in JavaScript and "is None" in Python.'

/** SQLite gives 1 for true. */
const isSame = (shown: unknown, value: unknown): boolean =>
  shown === value || (typeof value === 'boolean' && shown === Number(value))

/**
 * The values to set one after another. 0 and false come last, as `if (value)` takes them for absent. A number first
 * goes up and then down, which only plain assignment follows.
 */
function valuesOf({ types, schema }: Field, original?: unknown): unknown[] {
  if (Array.isArray(schema.enum)) return schema.enum.filter(Boolean).slice(0, 2).toReversed()
  if (types.includes('boolean')) return [true, false]
  if (!types.includes('integer') && !types.includes('number')) return []
  const above = typeof original === 'number' ? Math.floor(original) + 1 : 0
  const high = Math.min(Math.max(3, above), Number(schema.maximum ?? Infinity))
  return [high, types.includes('integer') ? high - 1 : high / 2, 0]
}

function scalarsOf(context: StateContext, { skill }: Survey): Field[] {
  return context
    .inputs(skill)
    .fields.filter((field) => field.path.length === 1 && field.role !== 'id' && valuesOf(field).length > 0)
    .filter((field) => !namesPosition.test(glossed(field)))
}

/** What the first read that has such a property shows for it, unless another read disagrees. */
async function shownIn(
  context: StateContext,
  pair: Survey,
  record: Write,
  { name }: Field,
): Promise<Shown | undefined> {
  const [first, ...others] = objectsOf(await readRecords(context, pair, record), record)
    .map((reading) => ({ ...reading, value: propertyNamed(reading.object, name) }))
    .filter(({ value }) => value !== undefined)
  return others.every(({ value }) => value === first?.value) ? first : undefined
}

const describe = ({ call, value }: Shown, { name }: Field): string =>
  `${call.skill} shows ${name}: ${JSON.stringify(value)}`

function notKept({ skill }: Survey, field: Field, { call, outcome }: Write, shown: Shown): Failure {
  const sent = call.args[field.name]
  // An answer that gives the value which was stored misleads nobody, and a rule of the library's may have chosen it.
  const spaced = (text: string): string => ` ${wordsOf(text).join(' ')} `
  const isTold = spaced(outcome.text).includes(spaced(`${field.name} ${String(shown.value)}`))
  return {
    code: 'write-not-kept',
    // 0 and false may have a meaning of their own.
    severity: isTold ? 'warning' : sent ? 'error' : severityFor(skill, field),
    place: field.name,
    message: `It acknowledged ${field.name}: ${JSON.stringify(sent)}, but ${describe(shown, field)}.`,
    hint: sent ? undefined : falsyHint,
    observed: shown.answer.text,
  }
}

export function falsyValuesAreKept(context: StateContext, writer: Survey): Property[] {
  if (!creates(writer.skill) || writer.views.length === 0) return []
  return scalarsOf(context, writer)
    .filter((field) => !field.schema.enum && allowsFalsy(field) && !givesZeroAMeaning(writer.skill, field))
    .map((field) => async (test) => {
      const [truthy, falsy] = [valuesOf(field)[0], valuesOf(field).at(-1)]
      const keeps = async (plain: Draft | undefined, value: unknown): Promise<boolean> => {
        const record = await new TestCase(context).write(writer, plain && amended(plain, field, value))
        return isSame(record && (await shownIn(context, writer, record, field))?.value, value)
      }
      const plain = await draft(context, writer)
      const record = await test.write(writer, plain && amended(plain, field, falsy))
      const failure = await test.lasting(async () => {
        const shown = record && (await shownIn(context, writer, record, field))
        return shown && Number(shown.value) > 0 ? notKept(writer, field, record, shown) : undefined
      })
      if (!record || !failure || !(await keeps(await draft(context, writer), truthy))) return undefined
      // The first of its group may be special, as a customer's only address is the default one.
      for (const sibling of [record, ...writer.fields.map((text) => marked(context, record, [text]))])
        if (await keeps(sibling, falsy)) return undefined
      return failure
    })
}

/** Whether a record that still shows `old` has surely not taken the new value. */
function mustChange({ schema }: Field, old: unknown, value: unknown, assigned: number): boolean {
  // A record may word a choice in its own way.
  if (Array.isArray(schema.enum)) return schema.enum.includes(old)
  if (typeof value === 'boolean') return true
  // A lower number may be one to add, or lose to the highest so far. A low one may be under a least that is not declared.
  return Number(value) < Number(old) ? assigned >= 2 : assigned === 0 && schema.minimum !== undefined
}

export function valuesAreSet(context: StateContext, action: Action): Property[] {
  return scalarsOf(context, action.writer)
    .filter((field) => !action.pointers.includes(field))
    .map((field) => (test) => setInTurn(test, action, field))
}

async function setInTurn(test: TestCase, action: Action, field: Field): Promise<Failure | undefined> {
  const { context } = test
  const { writer, pair, pointers } = action
  const record = await test.create(pair)
  const idle = record && (await idleDraft(context, action, record))
  if (!record || !idle) return undefined
  let shown = await shownIn(context, pair, record, field)
  const judge = (failureOf: (now: Shown) => Failure | false): Promise<Failure | undefined> =>
    test.lasting(
      async () => ((shown = await shownIn(context, pair, record, field)) && failureOf(shown)) || undefined,
    )
  const original = shown?.value
  const fallback =
    field.required || replacesWhole.test(writer.skill.description) ? undefined : field.schema.default
  const text = writer.fields.filter((other) => !pointers.includes(other)).slice(-1)

  let assigned = 0
  for (const value of valuesOf(field, original)) {
    const old = shown?.value
    // In an update, a default of 0 or false stands for "leave it as it is".
    const isSignal = !value && (value === field.schema.default || givesZeroAMeaning(writer.skill, field))
    const write = await test.write(
      writer,
      isSame(old, value) || isSignal ? undefined : amended(idle, field, value),
    )
    if (!write) continue
    const stuck = await judge(
      (now) =>
        now.value === old && mustChange(field, old, value, assigned) && notKept(writer, field, write, now),
    )
    if (stuck) return (await madeNewVersion(context, action, record, write)) ? undefined : stuck
    const isSet = isSame(shown?.value, value)
    if (isSet) assigned++
    else if (typeof value === 'number') return undefined

    // A default in the schema of an update, as zod's `partial()` keeps it, puts back what was left out.
    if (!isSet || isSame(original, value) || (fallback ?? value) === value || text.length === 0) continue
    const without = amended(
      marked(context, { call: write.call, before: write.before }, text),
      field,
      undefined,
    )
    if (!(await test.write(writer, without))) continue
    const reset = await judge(
      (now) =>
        isSame(now.value, fallback) && {
          code: 'collateral-loss',
          severity: 'warning',
          place: field.name,
          message: `It was not given ${field.name}, and yet undid an earlier change to it: ${describe(now, field)}.`,
          hint: 'Apply no defaults to the arguments of an update.',
          observed: now.answer.text,
        },
    )
    if (reset) return reset
  }
  return undefined
}
