// Changes one argument at a time, to learn where each one goes.
import type { Field } from '../../harness/core/inputs.ts'
import { type JsonObject, valueAt } from '../../harness/core/json.ts'
import { holdsValue } from '../../harness/http/requests.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import { isMarker, type Subject, type Variation } from './subject.ts'
import type { SentLeaf, Trial } from './trial.ts'

const mostFields = 40
const mostChoices = 12
const mostSettings = 24

/** What became of one argument. */
export interface Route {
  field: Field
  variations: Variation[]
  /** The first variation whose value was seen to leave, and the leaves that held it. */
  landing?: { variation: Variation; leaves: SentLeaf[] }
  /** Set when no value of it changed anything, whatever the other arguments were. */
  idle?: Variation
}

export interface Survey {
  subject: Subject
  routes: Route[]
  /** The base, and what a model might send. */
  samples: JsonObject[]
}

export function choicesOf({ schema, types }: Field): unknown[] {
  if (Array.isArray(schema.enum)) return schema.enum.filter((choice) => choice !== null)
  return types.includes('boolean') ? [true, false] : []
}

const isScalar = ({ types, schema }: Field): boolean =>
  schema.const === undefined && !types.some((type) => type === 'object' || type === 'array')

/** A value of the same form, as PROJ-124 is for PROJ-123. */
const neighbourOf = (text: string): string =>
  text.replace(/\d(?=\D*$)/, (digit) => (digit === '1' ? '2' : '1'))

function valuesFor(subject: Subject, field: Field, samples: JsonObject[]): unknown[] {
  const choices = choicesOf(field)
  if (choices.length > 0) return choices.slice(0, mostChoices)
  const usual = samples.map((args) => valueAt(args, field.path)).filter((value) => value != null)
  const [marker, digits] = [subject.marker(), subject.digits()]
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
function changesNothing(subject: Subject, field: Field, variation: Variation): boolean {
  const isCached = variation.requests.length === 0 && isMarker(variation.value)
  return (variation.isSameRequest || isCached) && subject.isSameAnswer(variation, field)
}

/** The containers around a nested field bring their own required fields, which must not count as its effect. */
async function startFor(subject: Subject, from: Trial, field: Field, values: unknown[]): Promise<Trial> {
  if (field.path.length === 1 || valueAt(from.args, field.path) !== undefined) return from
  const last = values.findLast((value) => subject.argumentsWith(from.args, field, value))
  return (await subject.vary(from, field, last)) ?? from
}

async function tryValues(subject: Subject, start: Trial, field: Field, values: unknown[]): Promise<Route> {
  const route: Route = { field, variations: [] }
  const from = await startFor(subject, start, field, values)
  const present = valueAt(from.args, field.path)
  const isChoice = choicesOf(field).length > 0
  const accepted: Variation[] = []
  for (const value of new Set(values)) {
    if (value === present || value === undefined) continue
    const variation = await subject.vary(from, field, value)
    if (!variation) continue
    route.variations.push(variation)
    const leaves = variation.changed.filter((leaf) => holdsValue(leaf, value))
    if (leaves.length > 0) route.landing ??= { variation, leaves }
    // Made-up text may be refused for its form, whereas a choice that is refused has had an effect.
    if (isChoice || variation.requests.length > 0 || succeeded(variation.outcome)) accepted.push(variation)
    if (!isChoice && (accepted.length > 2 || (route.landing && typeof value === 'string'))) break
  }
  const unusual = accepted.find(({ value }) => value !== (present ?? field.schema.default))
  if (accepted.every((variation) => changesNothing(subject, field, variation))) route.idle = unusual
  return route
}

/** Other arguments on which this one may depend: all of them at once, each choice of another, and one fewer. */
function settingsFor({ subject, routes, samples }: Survey, own: Route): JsonObject[] {
  const { args: lean } = subject.base
  const others = routes.filter((route) => route !== own && !route.idle)
  const full = others.reduce((args, { field, variations }) => {
    const { value } = variations.find(({ requests }) => requests.length > 0) ?? {}
    const isOpen = value !== undefined && valueAt(args, field.path) === undefined
    return (isOpen && subject.argumentsWith(args, field, value)) || args
  }, lean)
  const switched = others
    .filter(({ field }) => choicesOf(field).length > 0)
    .flatMap(({ field, variations }) =>
      variations
        .filter((variation) => !changesNothing(subject, field, variation))
        .flatMap(({ value, args }) => [args, subject.argumentsWith(full, field, value)]),
    )
  const fewer = Object.keys(lean).flatMap((name) =>
    name === own.field.path[0] ? [] : [lean, full].map((args) => subject.argumentsWithout(args, name)),
  )
  const settings = [full, ...samples.slice(1, 5), ...fewer, ...switched].filter((args) => args !== undefined)
  return [...new Map(settings.map((args) => [JSON.stringify(args), args])).values()].filter(
    (args) => args !== lean,
  )
}

async function confirmIdle(survey: Survey, route: Route, starts: Map<string, Trial>): Promise<void> {
  const { subject } = survey
  const values = choicesOf(route.field).length > 0 ? choicesOf(route.field).slice(0, 3) : [route.idle!.value]
  const all = route.variations.map(({ value }) => value)
  const settings = settingsFor(survey, route)
  for (const args of settings.slice(0, mostSettings)) {
    const key = JSON.stringify(args)
    if (!starts.has(key)) starts.set(key, await subject.send(args))
    const start = starts.get(key)!
    const again = await tryValues(subject, start, route.field, values)
    const hasEffect = again.variations.some(
      (variation) =>
        (variation.requests.length > 0 || start.requests.length === 0) &&
        !changesNothing(subject, route.field, variation),
    )
    if (!hasEffect) continue
    Object.assign(route, await tryValues(subject, start, route.field, all), { idle: undefined })
    return
  }
  if (subject.isSpent || settings.length > mostSettings) route.idle = undefined
}

export async function surveyOf(subject: Subject): Promise<Survey> {
  const { inputs, base, context, skill } = subject
  const samples = [base.args, ...inputs.plausible(6)]
  const fields = inputs.fields.filter(isScalar).toSorted((a, b) => a.path.length - b.path.length)
  const survey: Survey = { subject, routes: [], samples }
  for (const field of fields.slice(0, mostFields))
    survey.routes.push(await tryValues(subject, base, field, valuesFor(subject, field, samples)))
  const starts = new Map<string, Trial>()
  for (const route of survey.routes.filter(({ idle }) => idle)) await confirmIdle(survey, route, starts)
  if (subject.isSpent || fields.length > mostFields)
    context.notChecked({ skill: skill.name, reason: 'not every argument was followed into its requests' })
  return survey
}
