import type { Field } from '../../../harness/core/inputs.ts'
import { propertyNamed } from '../../../harness/evidence/data.ts'
import { creates } from '../../../harness/evidence/names.ts'
import { allowsFalsy, givesZeroAMeaning } from '../../../harness/evidence/numbers.ts'
import { draft, historyOf, type Survey, type Write, writeOne } from '../../../harness/pairs/index.ts'
import { amended } from '../../../harness/pairs/writes.ts'
import type { Study } from '../study.ts'
import { acknowledged, type Action } from './action.ts'
import { blaming, type Experiment, lasting, objectsOf, type Reading, readRecords } from './evidence.ts'
import { idleDraft } from './updates.ts'

/** Stores a value in the field, and gives the write and the record in which it should show. */
type Store = (field: Field, value: unknown, earlier?: Stored) => Promise<Stored | undefined>

interface Stored {
  write: Write
  record: Write
}

const maxFields = 4

/** In an update, a default of 0 or false stands for "leave it as it is". */
function mustBeSettable({ types, schema }: Field): boolean {
  const isPlaceholder = schema.default === 0 || schema.default === false
  return !isPlaceholder && types.some((type) => ['boolean', 'integer', 'number'].includes(type))
}

/** `if (value)` and `value || fallback` take 0 and false for absent. Both must be kept as any other value is. */
export function falsyValues(study: Study, writer: Survey, action: Action | undefined): Experiment[] {
  const isUpdate = action?.verb === 'update'
  const pair = isUpdate ? action.pair : writer
  if (pair.views.length === 0 || !(isUpdate || creates(writer.skill))) return []
  const isTried = (field: Field): boolean =>
    field.path.length === 1 &&
    field.role !== 'id' &&
    !givesZeroAMeaning(writer.skill, field) &&
    (isUpdate ? mustBeSettable(field) : allowsFalsy(field))
  const store = isUpdate ? inOneRecord(study, action) : inNewRecords(study, writer)
  return study
    .inputs(writer.skill)
    .fields.filter(isTried)
    .slice(0, maxFields)
    .map((field) => tryField(study, pair, field, store))
}

function inNewRecords(study: Study, writer: Survey): Store {
  return async (field, value) => {
    const plain = await draft(study, writer)
    const write = plain && (await acknowledged(study, writer, amended(plain, field, value)))
    return write && { write, record: write }
  }
}

function inOneRecord(study: Study, action: Action): Store {
  return async (field, value, earlier) => {
    const record = earlier?.record ?? (await writeOne(study, action.pair))
    const idle = record && (await idleDraft(study, action, record))
    if (!record || !idle) return undefined
    const before = earlier ? historyOf(earlier.write) : idle.before
    const write = await acknowledged(study, action.writer, { ...amended(idle, field, value), before })
    return write && { write, record }
  }
}

function tryField(study: Study, pair: Survey, field: Field, store: Store): Experiment {
  const [truthy, falsy] = field.types.includes('boolean')
    ? [true, false]
    : [Math.min(3, Number(field.schema.maximum ?? 3)), 0]
  const shown = async ({ record }: Stored): Promise<[Reading, unknown][]> =>
    objectsOf(await readRecords(study, pair, [record]), record)
      .map(([reading, object]): [Reading, unknown] => [reading, propertyNamed(object, field.name)])
      .filter(([, value]) => value !== undefined)
  return async (pace) => {
    const control = await store(field, truthy)
    // SQLite gives 1 for true.
    const isKept = control && (await shown(control)).some(([, value]) => Number(value) === Number(truthy))
    const stored = isKept ? await store(field, falsy, control) : undefined
    if (!stored) return undefined
    return lasting(pace, async () => {
      const values = await shown(stored)
      if (!values[0] || !values.every(([, value]) => Number(value) > 0)) return undefined
      const [reading, value] = values[0]
      return {
        code: 'write-not-kept',
        ...blaming(stored.write, reading),
        place: field.name,
        message: `It acknowledged ${field.name}: ${falsy}, but ${reading.call.skill} shows ${JSON.stringify(value)}. With ${truthy}, the value is kept.`,
        hint: 'Test for absence and not for falsiness, since 0 and false are values: use ?? in JavaScript and "is None" in Python.',
      }
    })
  }
}
