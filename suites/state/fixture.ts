import type { Call } from '../../harness/core/call.ts'
import type { Field } from '../../harness/core/inputs.ts'
import { valueAt } from '../../harness/core/json.ts'
import {
  actOn,
  draft,
  type Draft,
  marked,
  type Survey,
  type Write,
} from '../../harness/inference/read-backs/index.ts'
import type { StateContext } from './context.ts'
import { readsOf, templatesOf } from './readings.ts'
import type { TestCase } from './test-case.ts'

/** A call that is ready to be sent, among records whose changes would show. */
export interface Fixture {
  draft: Draft
  record: Write | undefined
  /** The reads to watch. Once the call is made, its answer may name a record for more of them. */
  reads(write?: Write): Call[]
}

/** A skill that acts on no record in particular can be set up `beside` one, as `clear_all` must be. */
export async function setUpFixture(
  test: TestCase,
  writer: Survey,
  beside?: Survey,
): Promise<Fixture | undefined> {
  const { context } = test
  const target = context.targets.get(writer.skill)
  const pair = target?.pair ?? beside
  const record = pair && (await test.create(pair))
  if (pair && !record) return undefined
  const base = target && record && (await actOn(context, writer.skill, target, record))
  const drafted = base ? marked(context, base, writer.fields) : await draft(context, writer)
  const around = pair && record ? readsOf(context, pair, record) : []
  return (
    drafted && {
      draft: drafted,
      record,
      reads: (write) => [...readsOf(context, writer, write ?? drafted), ...around],
    }
  )
}

/** The nearest writer of records that the library keeps in a place of its own, and not in a file that each call names. */
export function storeBeside(context: StateContext, { skill }: Survey): Survey | undefined {
  const stores = context
    .neighbours(skill)
    .filter(
      (other) =>
        other.fields.length > 0 && !context.targets.has(other.skill) && !pathsOf(context, other).length,
    )
  return stores.find((store) => templatesOf(context, store).length > 0) ?? stores[0]
}

/** The fields in which the writer is given a path. */
export function pathsOf({ inputs }: StateContext, { skill, first }: Survey): Field[] {
  return inputs(skill).fields.filter(
    ({ role, path }) => role === 'path' && typeof valueAt(first.call.args, path) === 'string',
  )
}
