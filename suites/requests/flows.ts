// Changes one argument at a time, to learn where each one goes.
import type { Field } from '../../harness/core/inputs.ts'
import { isObject, type JsonObject, valueAt } from '../../harness/core/json.ts'
import { distinct } from '../../harness/evidence/groups.ts'
import { holdsValue } from '../../harness/http/requests.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import { objectOf } from '../../harness/schema/reading/keywords.ts'
import { isMarker, type Prober, type Variation } from './prober.ts'
import type { SentLeaf, Capture } from './capture.ts'

const mostFields = 40
const mostChoices = 12
const mostSettings = 24

/** What became of one argument. */
export interface Flow {
  field: Field
  variations: Variation[]
  /** The first variation whose value was seen to leave, and the leaves that held it. */
  sink?: { variation: Variation; leaves: SentLeaf[] }
  /** Set when no value of it changed anything, whatever the other arguments were. */
  idle?: Variation
}

export interface Analysis {
  prober: Prober
  flows: Flow[]
  /** The base, and what a model might send. */
  samples: JsonObject[]
  /** The library's other skills, once all are analysed. */
  others: Analysis[]
}

export function choicesOf({ schema, types }: Field): unknown[] {
  if (Array.isArray(schema.enum)) return schema.enum.filter((choice) => choice !== null)
  return types.includes('boolean') ? [true, false] : []
}

/** It takes any keys, as a Python `dict` does. */
const isOpenObject = ({ types, schema }: Field): boolean =>
  types.join().replace(/,?null,?/, '') === 'object' && Object.keys(objectOf(schema.properties)).length === 0

const holdsNoFields = (field: Field): boolean =>
  field.schema.const === undefined &&
  (isOpenObject(field) || !field.types.some((type) => type === 'object' || type === 'array'))

/** A value of the same form, as PROJ-124 is for PROJ-123. */
const neighbourOf = (text: string): string =>
  text.replace(/\d(?=\D*$)/, (digit) => (digit === '1' ? '2' : '1'))

function valuesFor(prober: Prober, field: Field, samples: JsonObject[]): unknown[] {
  const choices = choicesOf(field)
  if (choices.length > 0) return choices.slice(0, mostChoices)
  const usual = samples.map((args) => valueAt(args, field.path)).filter((value) => value != null)
  const [marker, digits] = [prober.marker(), prober.digits()]
  if (isOpenObject(field)) return [{ [marker]: marker }, ...usual]
  if (!field.types.includes('string')) {
    const { minimum, maximum } = field.schema
    return [...(field.role === 'id' ? [+digits] : []), 7, 1, 2, ...usual, minimum, maximum]
  }
  const neighbours = usual.flatMap((value) =>
    typeof value === 'string' && !/\s/.test(value) ? neighbourOf(value) : [],
  )
  const marked = { email: [`${marker}@example.invalid`], url: [`https://${marker}.invalid/a`] }
  return [...(marked[field.role as 'url'] ?? [marker, digits]), ...usual, ...neighbours]
}

/** A cache in front of the upstream answers a new value only if that value is no part of its key. */
function changesNothing(prober: Prober, field: Field, variation: Variation): boolean {
  const isCached = variation.requests.length === 0 && isMarker(variation.value)
  return (variation.isSameRequest || isCached) && prober.isSameAnswer(variation, field)
}

/** The containers around a nested field bring their own required fields, which must not count as its effect. */
async function startFor(prober: Prober, from: Capture, field: Field, values: unknown[]): Promise<Capture> {
  if (field.path.length === 1 || valueAt(from.args, field.path) !== undefined) return from
  const last = values.findLast((value) => prober.argumentsWith(from.args, field, value))
  return (await prober.vary(from, field, last)) ?? from
}

async function tryValues(prober: Prober, start: Capture, field: Field, values: unknown[]): Promise<Flow> {
  const flow: Flow = { field, variations: [] }
  const from = await startFor(prober, start, field, values)
  const present = valueAt(from.args, field.path)
  const isChoice = choicesOf(field).length > 0
  const accepted: Variation[] = []
  for (const value of new Set(values)) {
    if (value === present || value === undefined) continue
    const variation = await prober.vary(from, field, value)
    if (!variation) continue
    flow.variations.push(variation)
    const leaves = variation.changed.filter((leaf) =>
      holdsValue(leaf, isObject(value) ? Object.values(value)[0] : value),
    )
    if (leaves.length > 0) flow.sink ??= { variation, leaves }
    // Made-up text may be refused for its form, whereas a choice that is refused has had an effect.
    if (isChoice || variation.requests.length > 0 || succeeded(variation.outcome)) accepted.push(variation)
    if (!isChoice && (accepted.length > 2 || (flow.sink && typeof value === 'string'))) break
  }
  const unusual = accepted.find(({ value }) => value !== (present ?? field.schema.default))
  if (accepted.every((variation) => changesNothing(prober, field, variation))) flow.idle = unusual
  return flow
}

/** Other arguments on which this one may depend: all of them at once, each choice of another, and one fewer. */
function settingsFor({ prober, flows, samples }: Analysis, own: Flow): JsonObject[] {
  const { args: lean } = prober.base
  const others = flows.filter((flow) => flow !== own && !flow.idle)
  const full = others.reduce((args, { field, variations }) => {
    const { value } = variations.find(({ requests }) => requests.length > 0) ?? {}
    const isOpen = value !== undefined && valueAt(args, field.path) === undefined
    return (isOpen && prober.argumentsWith(args, field, value)) || args
  }, lean)
  const switched = others
    .filter(({ field }) => choicesOf(field).length > 0)
    .flatMap(({ field, variations }) =>
      variations
        .filter((variation) => !changesNothing(prober, field, variation))
        .flatMap(({ value, args }) => [args, prober.argumentsWith(full, field, value)]),
    )
  const fewer = Object.keys(lean).flatMap((name) =>
    name === own.field.path[0] ? [] : [lean, full].map((args) => prober.argumentsWithout(args, name)),
  )
  const settings = [full, ...samples.slice(1, 5), ...fewer, ...switched].filter((args) => args !== undefined)
  return distinct(settings).filter((args) => args !== lean)
}

async function confirmIdle(analysis: Analysis, flow: Flow, starts: Map<string, Capture>): Promise<void> {
  const { prober } = analysis
  const values = choicesOf(flow.field).length > 0 ? choicesOf(flow.field).slice(0, 3) : [flow.idle!.value]
  const all = flow.variations.map(({ value }) => value)
  const settings = settingsFor(analysis, flow)
  for (const args of settings.slice(0, mostSettings)) {
    const key = JSON.stringify(args)
    if (!starts.has(key)) starts.set(key, await prober.send(args))
    const start = starts.get(key)!
    const again = await tryValues(prober, start, flow.field, values)
    const hasEffect = again.variations.some(
      (variation) =>
        (variation.requests.length > 0 || start.requests.length === 0) &&
        !changesNothing(prober, flow.field, variation),
    )
    if (!hasEffect) continue
    Object.assign(flow, await tryValues(prober, start, flow.field, all), { idle: undefined })
    return
  }
  if (prober.isSpent || settings.length > mostSettings) flow.idle = undefined
}

export async function analyse(prober: Prober): Promise<Analysis> {
  const { inputs, base, context, skill } = prober
  const samples = [base.args, ...inputs.plausible(6)]
  const fields = inputs.fields.filter(holdsNoFields).toSorted((a, b) => a.path.length - b.path.length)
  const analysis: Analysis = { prober, flows: [], samples, others: [] }
  for (const field of fields.slice(0, mostFields))
    analysis.flows.push(await tryValues(prober, base, field, valuesFor(prober, field, samples)))
  const starts = new Map<string, Capture>()
  for (const flow of analysis.flows.filter(({ idle }) => idle)) await confirmIdle(analysis, flow, starts)
  if (prober.isSpent || fields.length > mostFields)
    context.notChecked({ skill: skill.name, reason: 'not every argument was followed into its requests' })
  return analysis
}
