import type { Field } from '../../core/inputs.ts'
import { placeOf, valueAt } from '../../core/json.ts'
import { creates } from '../../inference/effects.ts'
import { succeeded } from '../../oracle/classifier.ts'
import { takesNumber, takesText, type Editor } from '../editor.ts'
import { lineageOf } from '../history.ts'
import type { Draft, Entry, Token } from '../types.ts'
import { likely } from '../values/affinity.ts'
import { sourceIdOf } from '../values/dictionary.ts'

export const takesToken = (field: Field): boolean =>
  takesText(field) || (takesNumber(field) && !field.schema.enum)

/** A token for the field, the likelier the better it suits, and the later it came. */
export function pickToken(
  { skill, ground: { dictionary, rng } }: Editor,
  field: Field,
  least = 0,
): Token | undefined {
  const offers = dictionary.offers(skill, field).filter(({ score }) => score >= least)
  const source = offers[Math.floor(offers.length * rng.fraction() ** 3)]?.source
  return source?.tokens.at(-1 - Math.floor(source.tokens.length * rng.fraction() ** 2))
}

/**
 * A call that goes on from `from`: each field gets the value that suits it best among those which that call and its
 * forerunners were given or gave, so that a task comes with its own project. `boldness` lets chance overrule that.
 */
export function follow(
  editor: Editor,
  base: Draft | undefined,
  from: Entry,
  boldness = 0,
): Draft | undefined {
  if (!base) return undefined
  const { skill, ground } = editor
  const { rng, dictionary } = ground
  const tokens = [from, ...lineageOf(from).reverse().slice(0, 5)].flatMap((entry) => entry.tokens)
  const isPresent = ({ path }: Field): boolean => valueAt(base.args, path) !== undefined
  const hasWorked = 'outcome' in base && succeeded((base as Entry).outcome)
  const needsSome = editor.inputs.fields.some((field) => takesToken(field) && isPresent(field))
  const pairs = editor.inputs.fields.filter(takesToken).flatMap((field) => {
    const least = isPresent(field) ? likely - boldness * 3 : likely + 2
    const isAside = !isPresent(field) && needsSome && (field.role !== 'id' || field.path.length > 1)
    // What worked with a text of its own needs no other's.
    const isContent =
      hasWorked && isPresent(field) && !base.links.some(({ at }) => at.join() === field.path.join())
    const keepsItsOwn =
      isAside || isContent
        ? !rng.chance(boldness / 2)
        : rng.chance(boldness * (creates(skill) || !isPresent(field) ? 0.6 : 0.2))
    return (keepsItsOwn ? [] : tokens)
      .map((token) => ({ field, token, score: dictionary.score(skill, field, token) }))
      .filter(({ score }) => score >= least)
      .map((pair) => ({
        ...pair,
        score: pair.score + (pair.token.entry === from ? 0.5 : 0) + boldness * 4 * rng.fraction(),
      }))
  })
  let draft: Draft = { ...base, links: [], after: [from] }
  const [filled, used] = [new Set<Field>(), new Set<string>()]
  for (const { field, token } of pairs.sort((one, other) => other.score - one.score)) {
    const linked =
      filled.has(field) || used.has(String(token.value)) ? undefined : editor.link(draft, field, token)
    if (!linked) continue
    draft = linked
    filled.add(field)
    used.add(String(token.value))
  }
  if (filled.size === 0) return undefined
  // The other end of a relation is another record.
  for (const field of editor.inputs.fields.filter(
    (one) => takesToken(one) && isPresent(one) && !filled.has(one),
  )) {
    const kept = base.links.find(({ at }) => placeOf(at) === placeOf(field.path))?.token
    const wantsOne = (!creates(skill) && !hasWorked) || field.role === 'id' || rng.chance(boldness / 2)
    const token =
      kept ?? (wantsOne && !rng.chance(boldness / 3) ? pickToken(editor, field, likely) : undefined)
    if (token && !used.has(String(token.value))) draft = editor.link(draft, field, token) ?? draft
  }
  return draft
}

/** The call with the latest token of each source that is likely to suit a field, best first, unless `tried` has it. */
export function* withEachSource(
  editor: Editor,
  draft: Draft,
  fields: readonly Field[],
  tried: Set<string>,
  { least = likely, most = 3 } = {},
): Generator<Draft | undefined> {
  const { skill, ground } = editor
  const pairs = fields.filter(takesToken).flatMap((field) =>
    ground.dictionary
      .offers(skill, field)
      .filter(({ score }) => score >= least)
      .slice(0, most)
      .map((offer) => ({ field, ...offer })),
  )
  for (const { field, source } of pairs.sort((one, other) => other.score - one.score)) {
    const inUse = draft.links.map(({ token }) => token.value)
    const token = source.tokens.findLast(({ value }) => !inUse.includes(value))
    const attempt = token && `${placeOf(field.path)} ${sourceIdOf(token)}`
    if (!attempt || tried.has(attempt)) continue
    tried.add(attempt)
    yield editor.link(draft, field, token)
  }
}

/** Values that are almost the one given. */
export function nearMisses(value: string | number): (string | number)[] {
  if (typeof value === 'number') return [value + 1, value - 1]
  const cut = value.lastIndexOf('/') + 1
  const [folder, name] = [value.slice(0, cut), value.slice(cut)]
  const characters = [...name]
  return [
    name.toUpperCase(),
    name.toLowerCase(),
    characters.slice(0, -1).join(''),
    characters.slice(1).join(''),
    ` ${name} `,
    `${name}x`,
  ]
    .filter((miss) => miss !== name && miss !== '')
    .map((miss) => folder + miss)
}
