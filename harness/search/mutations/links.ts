import type { Field } from '../../core/inputs.ts'
import { placeOf, valueAt } from '../../core/json.ts'
import { wordsOf } from '../../evidence/text.ts'
import { namesKey, namesProse } from '../../lexicon/fields.ts'
import { glossed } from '../../lexicon/glossary.ts'
import { succeeded } from '../../oracle/classifier.ts'
import { linkAt, takesExcerpt, takesNumber, takesText } from '../fields.ts'
import { marksIn } from '../marks.ts'
import type { Mutator } from '../mutator.ts'
import { lineageOf } from '../history.ts'
import type { Draft, Entry, Token } from '../types.ts'
import { likely, sourceIdOf } from '../values/dictionary.ts'

export const takesToken = (field: Field): boolean =>
  takesText(field) || (takesNumber(field) && !field.schema.enum)

/** A token for the field, the likelier the better it suits, and the later it came. */
export function pickToken(
  { skill, shared: { dictionary, rng } }: Mutator,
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
  mutator: Mutator,
  base: Draft | undefined,
  from: Entry,
  boldness = 0,
): Draft | undefined {
  if (!base) return undefined
  const { skill, shared } = mutator
  const { rng, dictionary } = shared
  const creates = mutator.operation.effect === 'creates'
  const tokens = [from, ...lineageOf(from).reverse().slice(0, 5)].flatMap((entry) => entry.tokens)
  const isPresent = ({ path }: Field): boolean => valueAt(base.args, path) !== undefined
  const hasWorked = 'outcome' in base && succeeded((base as Entry).outcome)
  const needsSome = mutator.fields.some((field) => takesToken(field) && isPresent(field))
  const pairs = mutator.fields.filter(takesToken).flatMap((field) => {
    const least = isPresent(field) ? likely - boldness * 3 : likely + 2
    const isAside = !isPresent(field) && needsSome && (field.role !== 'id' || field.path.length > 1)
    // What worked with a text of its own needs no other's.
    const isContent = hasWorked && isPresent(field) && !linkAt(base, field)
    const keepsItsOwn =
      isAside || isContent
        ? !rng.chance(boldness / 2)
        : rng.chance(boldness * (creates || !isPresent(field) ? 0.6 : 0.2))
    return (keepsItsOwn ? [] : tokens)
      .map((token) => ({ field, token, score: dictionary.score(skill, field, token) }))
      .filter(({ score }) => score >= least)
      .map((pair) => ({
        ...pair,
        score: pair.score + (pair.token.entry === from ? 0.5 : 0) + boldness * 4 * rng.fraction(),
      }))
  })
  let draft: Draft = { ...base, links: [], after: from.isRead ? lineageOf(from) : [from] }
  const [filled, used] = [new Set<Field>(), new Set<string>()]
  for (const { field, token } of pairs.sort((one, other) => other.score - one.score)) {
    const linked =
      filled.has(field) || used.has(String(token.value)) ? undefined : mutator.link(draft, field, token)
    if (!linked) continue
    draft = linked
    filled.add(field)
    used.add(String(token.value))
  }
  if (filled.size === 0) return undefined
  // The other end of a relation is another record.
  for (const field of mutator.fields.filter((one) => takesToken(one) && isPresent(one) && !filled.has(one))) {
    const kept = base.links.find(({ at }) => placeOf(at) === placeOf(field.path))?.token
    const wantsOne = (!creates && !hasWorked) || field.role === 'id' || rng.chance(boldness / 2)
    // What the call before named, and no field has taken, is the likeliest thing to be asked for.
    const spare = from.tokens.find(
      ({ origin, value }) => origin === 'argument' && marksIn(value).length > 0 && !used.has(String(value)),
    )
    const isGuess = wantsOne && !rng.chance(boldness / 3)
    const isKey = takesExcerpt(field) || field.role === 'id' || namesKey.test(glossed(field))
    const token =
      kept ?? (isGuess ? (pickToken(mutator, field, likely) ?? (isKey ? spare : undefined)) : undefined)
    if (token && !used.has(String(token.value))) draft = mutator.link(draft, field, token) ?? draft
  }
  return draft
}

/** A call that goes on from `from` and quotes all that its answer has a name for, such as a hash and a range of lines. */
export function quoting(mutator: Mutator, from: Entry): Draft | undefined {
  const linked = follow(mutator, mutator.fresh(), from)
  const shown = from.tokens.filter(({ origin, entry }) => origin === 'answer' && entry === from)
  let draft = linked
  let quotes: Draft | undefined
  for (const field of linked ? mutator.fields.filter(takesToken) : []) {
    const words = wordsOf(field.name)
    const fitting = shown.filter(({ key }) => wordsOf(key).every((word) => words.includes(word)))
    const [token] = fitting.sort((one, other) => other.key.length - one.key.length)
    if (namesProse.test(glossed(field)))
      draft = (linkAt(draft!, field) && mutator.fill(draft, field)) ?? draft
    else if (token && field.role !== 'path') quotes = draft = mutator.link(draft, field, token) ?? draft
  }
  return quotes && draft
}

/** The call with the latest token of each source that is likely to suit a field, best first, unless `tried` has it. */
export function* withEachSource(
  mutator: Mutator,
  draft: Draft,
  fields: readonly Field[],
  tried: Set<string>,
  { least = likely, most = 3 } = {},
): Generator<Draft | undefined> {
  const { skill, shared } = mutator
  const pairs = fields.filter(takesToken).flatMap((field) =>
    shared.dictionary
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
    yield mutator.link(draft, field, token)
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
