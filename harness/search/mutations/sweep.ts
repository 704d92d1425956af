import type { Field } from '../../core/inputs.ts'
import { isObject, mapStrings, valueAt, type Path } from '../../core/json.ts'
import { choicesOf, isOpenObject, linkAt, startsWith, takesNumber, takesText } from '../fields.ts'
import { replaceMarks } from '../marks.ts'
import type { Mutator } from '../mutator.ts'
import { holdsRecord, slotsOf } from '../slots.ts'
import type { Draft } from '../types.ts'
import { descriptionOf, examplesIn, offeredFor } from '../values/descriptions.ts'
import { withKeys } from './comparisons.ts'
import {
  excerptsFor,
  holdsDocument,
  holdsSql,
  withEachDocument,
  withExcerpt,
  withFirstStatements,
} from './documents.ts'
import { withEachFile } from './files.ts'
import { nearMisses } from './links.ts'
import { supply } from './repairs.ts'

const maxChoices = 60
const maxFields = 40
const maxExcerpts = 5
const maxKeys = 10

/** Each choice of each field. Until a call works, only a few for each field that it has. */
export function* withEachChoice(
  mutator: Mutator,
  draft: Draft,
  works: boolean,
): Generator<Draft | undefined> {
  for (const field of mutator.fields.slice(0, maxFields)) {
    const most = works ? maxChoices : valueAt(draft.args, field.path) === undefined ? 0 : 3
    for (const value of offeredFor(mutator, field).slice(0, most)) yield mutator.put(draft, field, value)
  }
}

/** Where the schema leaves the shape open, as in a free-form object or JSON in a string, a text may show it. */
function* withEachExample(
  mutator: Mutator,
  draft: Draft,
  field: Field,
  text: string,
): Generator<Draft | undefined> {
  const item = mutator.fields.find(({ path }) => path.join() === [...field.path, 0].join())
  if (!takesText(field) && !isOpenObject(item ?? field)) return
  for (const example of examplesIn(text).map((one) => mutator.marked(one))) {
    const record: unknown = Array.isArray(example) ? example[0] : example
    // The nested parts of an example are often placeholders.
    const flat = Object.fromEntries(
      Object.entries(record ?? {}).filter(([, value]) => typeof value !== 'object'),
    )
    const forms = Array.isArray(example) ? [example, [flat]] : [example, [example], flat]
    yield* forms.map((form) => mutator.put(draft, field, takesText(field) ? JSON.stringify(form) : form))
  }
}

/** Real files, documents and statements, wherever they fit. */
export function* withRealContent(mutator: Mutator, draft: Draft): Generator<Draft | undefined> {
  for (const field of mutator.fields.slice(0, maxFields)) {
    if (field.role === 'path') yield* withEachFile(mutator, draft, field)
    else if (holdsSql(mutator, field)) yield* withFirstStatements(mutator, draft, field)
    else if (holdsDocument(mutator, field)) yield* withEachDocument(mutator, draft, field)
    yield* withEachExample(mutator, draft, field, descriptionOf(mutator, field))
  }
}

/** Each list with one item more: that of another call which worked. */
export function* withItemsOf(mutator: Mutator, draft: Draft, other: Draft): Generator<Draft | undefined> {
  for (const { path } of mutator.fields.filter(({ types }) => types.includes('array'))) {
    const [items, item] = [valueAt(draft.args, path), valueAt(other.args, [...path, 0])]
    if (!Array.isArray(items) || items.length !== 1 || draft.changed?.[0] !== path[0]) continue
    const longer = mutator.withFiles(mutator.put(draft, { path: [...path, 1] }, item), other.files)
    const links = other.links
      .filter(({ at }) => startsWith(at, [...path, 0]))
      .map(({ at, token }) => ({ at: at.with(path.length, 1), token }))
    yield longer && { ...longer, links: [...longer.links, ...links] }
  }
}

/** Each free-form object with a name, and with the words among the code's literals, which hold the keys that it reads. */
export function withLikelyKeys(mutator: Mutator, draft: Draft): (Draft | undefined)[] {
  const words = new Set(mutator.constants.map(String).filter((one) => /^[a-z]\w{2,20}$/.test(one)))
  return slotsOf(mutator, draft)
    .filter(holdsRecord)
    .slice(0, 2)
    .flatMap((slot) => [['name'], [...words].slice(-maxKeys)].map((keys) => withKeys(mutator, slot, keys)))
}

function* aroundField(mutator: Mutator, draft: Draft, field: Field): Generator<Draft | undefined> {
  const present = valueAt(draft.args, field.path)
  const link = linkAt(draft, field)
  const put = (value: unknown): Draft | undefined => mutator.put(draft, field, value)
  if (present === undefined && choicesOf(field).length === 0) yield supply(mutator, draft, field)
  if (takesNumber(field) && field.role !== 'id') yield* [0, 2, 1000].map(put)
  else if (link) {
    const misses = nearMisses(link.token.value).slice(0, 2)
    yield* misses.map((miss) => mutator.put(draft, field, miss, link.token))
  } else if (Array.isArray(present) && present.length > 0) {
    const next = { path: [...field.path, present.length] }
    yield* withItemsOf(mutator, { ...draft, changed: field.path }, draft)
    // Only the first item knows the keys that the schema leaves open.
    const twin = mapStrings(present[0], (text) => replaceMarks(text, mutator.shared.newMark))
    const item = isObject(twin) ? twin : mutator.madeUp({ ...field, path: [...field.path, 0] })
    yield mutator.put(draft, next, item)
  } else if (typeof present === 'string' && takesText(field) && field.role === 'text') yield put('')
}

/**
 * Around a call that works: each optional field, each text empty, numbers at and past the ends, lists with an item
 * twice and with a new one, links that just miss, and other pieces of its document. `only` narrows it to one property.
 */
export function* around(mutator: Mutator, draft: Draft, only?: Path[number]): Generator<Draft | undefined> {
  for (const excerpt of excerptsFor(draft).slice(0, maxExcerpts)) yield withExcerpt(mutator, draft, excerpt)
  const isSent = ({ path }: Field): boolean => valueAt(draft.args, path) !== undefined
  const fields = new Set([...mutator.fields.filter(isSent), ...mutator.fields])
  for (const field of [...fields].slice(0, maxFields))
    if (only === undefined || field.path[0] === only || isSent(field))
      yield* aroundField(mutator, draft, field)
}
