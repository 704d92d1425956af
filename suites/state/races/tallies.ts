import type { Call, Outcome } from '../../../harness/core/call.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { roleOf } from '../../../harness/inference/effects.ts'
import { isKey } from '../../../harness/inference/read-backs/fields.ts'
import {
  type CallTemplate,
  callFor,
  draft,
  type Draft,
  readAll,
  send,
  type Survey,
} from '../../../harness/inference/read-backs/index.ts'
import { marked } from '../../../harness/inference/read-backs/writes.ts'
import { isBusy } from '../../../harness/oracle/classifier.ts'
import { numbersIn } from '../facts.ts'
import type { StateContext } from '../context.ts'
import { type Experiment, type Loss, several } from './rounds.ts'

/** A number in a read's answer that each write moves by the same step. */
interface Gauge {
  template: CallTemplate
  call: Call
  place: string
  step: number
}

const templatesPerReader = 3
const maxReaders = 3
const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= Math.abs(b) * 1e-6

/** Counters, balances and the lengths of lists: n writes must move them by n steps. */
export function tallies(context: StateContext, writer: Survey): Promise<Experiment | undefined> {
  return talliesVarying(
    context,
    writer,
    writer.fields.filter((field) => !isKey(field)),
  )
}

/** A field that a reader takes under the same name may be a key too, as `player` is to a score. */
export async function keyedTallies(context: StateContext, writer: Survey): Promise<Experiment | undefined> {
  const isLookedUp = (field: Field): boolean =>
    writer.tried.some(({ bindings }) =>
      bindings.some(
        ({ path, source }) => source.from === 'arguments' && !source.part && path.at(-1) === field.name,
      ),
    )
  const contents = writer.fields.filter((field) => !isKey(field))
  const varying = contents.filter((field) => !isLookedUp(field))
  return varying.length < contents.length ? talliesVarying(context, writer, varying) : undefined
}

async function talliesVarying(
  context: StateContext,
  writer: Survey,
  contents: readonly Field[],
): Promise<Experiment | undefined> {
  const shared = await draft(context, writer)
  const first = shared && (await send(context, shared))
  if (first?.outcome.kind !== 'ok') return undefined
  const repeat = async (): Promise<Draft> => marked(context, first, contents)
  const isRepeatable = (await send(context, await repeat())).outcome.kind === 'ok'
  const next = isRepeatable ? repeat : () => draft(context, writer)

  // A skill whose name says neither "read" nor "write" may itself move the numbers.
  const plain = writer.tried.filter(({ skill }) => roleOf(skill) === 'reads')
  const reads = [...groupBy(plain.length > 0 ? plain : writer.tried, ({ skill }) => skill).values()]
    .flatMap((templates) => templates.slice(0, templatesPerReader))
    .flatMap((template) =>
      [callFor(context, template, first) ?? []].flat().map((call) => ({ template, call })),
    )
  const moving = await findGauges(context, reads, await several(2, next))
  const readers = [...new Set(moving.map(({ call }) => call.skill))].slice(0, maxReaders)
  const gauges = moving.filter(({ call }) => readers.includes(call.skill))
  if (gauges.length === 0) return undefined
  const known = context.gauges.get(writer.skill.name) ?? []
  context.gauges.set(writer.skill.name, [...new Set([...known, ...gauges.map(({ template }) => template)])])

  // A reader that shows markers has been raced already, unless it also keeps a total.
  const shown = new Set(writer.views.map(({ skill }) => skill))
  const untried = gauges.filter(({ template, place }) => !shown.has(template.skill) || !/[#[]/.test(place))
  const read = (): Promise<Outcome[]> =>
    readAll(
      context,
      untried.map(({ call }) => call),
    )
  return {
    readers: [...new Set(untried.map(({ call }) => call.skill))],
    async prepare(size) {
      const drafts = await several(size, next)
      const before = await read()
      return { drafts, losses: async (writes) => shortfalls(untried, before, await read(), writes.length) }
    },
  }
}

async function findGauges(
  context: StateContext,
  reads: readonly Pick<Gauge, 'template' | 'call'>[],
  drafts: Draft[],
): Promise<Gauge[]> {
  const read = async (some: readonly { call: Call }[]): Promise<ReadonlyMap<string, number>[]> =>
    (
      await readAll(
        context,
        some.map(({ call }) => call),
      )
    ).map(numbersIn)
  const [one, two] = drafts
  if (!one || !two) return []
  const start = await read(reads)
  await send(context, one)
  const moved = (await read(reads)).flatMap((numbers, at) =>
    [...numbers].flatMap(([place, value]) => {
      const step = value - (start[at]?.get(place) ?? value)
      return step === 0 ? [] : [{ ...(reads[at] as Gauge), place, step, value }]
    }),
  )
  if (moved.length === 0) return []
  const idle = await read(moved)
  await send(context, two)
  const end = await read(moved)
  return moved.filter(
    ({ place, step, value }, at) =>
      idle[at]?.get(place) === value && isClose((end[at]?.get(place) ?? value) - value, step),
  )
}

function shortfalls(
  gauges: readonly Gauge[],
  before: Outcome[],
  after: Outcome[],
  writes: number,
): Map<string, Loss> {
  const losses = new Map<string, Loss>()
  for (const [at, { call, place, step }] of gauges.entries()) {
    const answer = after[at] as Outcome
    const steps =
      ((numbersIn(answer).get(place) ?? NaN) - (numbersIn(before[at] as Outcome).get(place) ?? NaN)) / step
    const missing = writes - (Math.max(0, Math.round(steps)) || 0)
    if (missing > 0 && !isBusy(answer)) losses.set(call.skill, { missing, call, answer })
  }
  return losses
}
