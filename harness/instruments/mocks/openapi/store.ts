import { isObject, type JsonObject, type Path, valueAt, withValueAt } from '../../../core/json.ts'
import { continuationKey } from '../../../lexicon/keys.ts'
import { typeOf } from '../../../schema/reading/keywords.ts'
import { listNames } from '../stand-in.ts'
import type { Sample } from './samples.ts'

/** A request, as what it does to which records. */
export interface Access {
  method: string
  /** The path of the collection that it reads or changes. */
  collection: string
  /** The name of the parameter by which the collection's records are addressed, if they are. */
  idName?: string
  /** Set when the path ends in a record's id. */
  id?: string
  sent: unknown
}

const seededRecords = 3
const blank = { id: '5f0c7a52-3b1e-4d6a-9c48-7e21d90b0000', name: 'Sample', title: 'Sample' }

const plain = (name: string): string => name.replace(/[-_]/g, '').toLowerCase()

function idKeyOf(record: unknown, idName = 'id'): string | undefined {
  const keys = isObject(record) ? Object.keys(record) : []
  return keys.find((key) => plain(key) === plain(idName)) ?? keys.find((key) => plain(key) === 'id')
}

/** Where in an answer the record is, as in `{ data: { id } }`. */
function recordPath(body: JsonObject, idName?: string): Path {
  const inner = Object.keys(body).find((key) => idKeyOf(body[key], idName))
  return idKeyOf(body, idName) || inner === undefined ? [] : [inner]
}

function listPath(body: unknown, idName?: string): Path | undefined {
  if (Array.isArray(body)) return isObject(body[0]) ? [] : undefined
  if (!isObject(body) || idKeyOf(body, idName)) return undefined
  const keys = Object.keys(body).filter((key) => Array.isArray(body[key]) && isObject(body[key][0]))
  const key = keys.find((name) => listNames.includes(name)) ?? keys[0]
  return key === undefined ? undefined : [key]
}

/** The last page, so that a client that reads every page comes to an end. */
function asLastPage(body: unknown, count: number): unknown {
  if (!isObject(body)) return body
  const entries = Object.entries(body).flatMap(([key, value]): [string, unknown][] => {
    if (continuationKey.test(key))
      return value === null ? [[key, null]] : typeof value === 'boolean' ? [[key, false]] : []
    if (/^total|^count$/i.test(key) && typeof value === 'number')
      return [[key, /page/i.test(key) ? 1 : count]]
    return [[key, asLastPage(value, count)]]
  })
  return Object.fromEntries(entries)
}

/** `shape` with the values of `known` wherever the two agree on the type, so that it keeps to its schema. */
function filled(shape: JsonObject, known: JsonObject): JsonObject {
  const kind = (value: unknown): string => typeOf(value).replace('integer', 'number')
  const entries = Object.entries(shape).map(([key, made]) => {
    const value = valueAt(known, [key])
    if (isObject(made) && isObject(value)) return [key, { ...made, ...value }]
    return [key, value !== undefined && (made === null || kind(made) === kind(value)) ? value : made]
  })
  return Object.fromEntries(entries)
}

/** The records of a mocked API: those that its lists begin with, and those that were created, changed or deleted. */
export class Store {
  /** A deleted record stays as `null`. */
  readonly #collections = new Map<string, Map<string, JsonObject | null>>()
  readonly #seeded = new Set<string>()
  #serial = 0

  isDeleted({ collection, id }: Access): boolean {
    return id !== undefined && this.#collections.get(collection)?.get(id) === null
  }

  /** Applies the request, and gives the sample with the records that it concerns. */
  apply(access: Access, sample: Sample): unknown {
    const { method, id, idName } = access
    const isCreation =
      id === undefined && method === 'POST' && (idName !== undefined || sample.status === 201)
    const body = sample.body ?? (id !== undefined || isCreation ? blank : { results: [blank] })
    const list = id === undefined && !isCreation ? listPath(body, idName) : undefined
    if (list) return this.#list(access, body, list, sample)
    if (!isObject(body) || (id === undefined && !isCreation)) return body

    const path = recordPath(body, idName)
    const shape = valueAt(body, path) as JsonObject
    const idKey = idKeyOf(shape, idName) ?? 'id'
    const sent = valueAt(access.sent, path) ?? access.sent
    const changes = isObject(sent) && method !== 'GET' ? sent : {}
    const key = id ?? String(changes[idKey] ?? this.#newId(shape[idKey]))
    const records = this.#records(access)
    const typedId = typeof shape[idKey] === 'number' && Number.isFinite(Number(key)) ? Number(key) : key
    const record = { ...shape, ...records.get(key), ...changes, [idKey]: typedId }
    if (method !== 'GET') records.set(key, method === 'DELETE' ? null : record)
    return withValueAt(body, path, sample.body === undefined ? record : filled(shape, record))
  }

  #records({ collection }: Access): Map<string, JsonObject | null> {
    if (!this.#collections.has(collection)) this.#collections.set(collection, new Map())
    return this.#collections.get(collection)!
  }

  #list(access: Access, body: unknown, path: Path, sample: Sample): unknown {
    const shown = (valueAt(body, path) as unknown[]).filter(isObject)
    const shape = shown[0]!
    const idKey = idKeyOf(shape, access.idName)
    if (!idKey) return asLastPage(body, shown.length)
    const records = this.#records(access)
    if (!this.#seeded.has(access.collection)) {
      this.#seeded.add(access.collection)
      const made = (_: unknown, at: number): JsonObject => ({
        ...shown[at % shown.length],
        [idKey]: this.#newId(shape[idKey]),
      })
      for (const record of sample.isExample ? shown : Array.from({ length: seededRecords }, made))
        if (!records.has(String(record[idKey]))) records.set(String(record[idKey]), record)
    }
    const items = [...records.values()]
      .filter((record) => record !== null)
      .map((record) => (sample.body === undefined || shown.includes(record) ? record : filled(shape, record)))
    return withValueAt(asLastPage(body, items.length), path, items)
  }

  /** An id that no record has, in the form of the sample's. */
  #newId(like: unknown): string | number {
    const serial = 1000 + ++this.#serial
    if (typeof like === 'number') return serial
    return typeof like === 'string' && /^[\w-]{8,}$/.test(like)
      ? like.slice(0, -String(serial).length) + serial
      : String(serial)
  }
}
