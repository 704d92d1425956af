import type { FieldRole } from '../../core/inputs.ts'
import type { JsonObject } from '../../core/json.ts'
import { escapeRegExp } from '../../evidence/text.ts'
import { glossed, labelOf } from '../../lexicon/glossary.ts'
import { byDescription, byFormat, byName, namesEndOfTransfer } from '../../lexicon/meanings.ts'
import { choicesOf, type JsonType, textOf } from '../reading/keywords.ts'
import { matches } from '../reading/patterns.ts'
import { stringsMatching } from './matching.ts'

/** What a field is for, as far as its format, name and description tell. */
export type Meaning =
  | (typeof byFormat)[keyof typeof byFormat]
  | (typeof byName)[number][0]
  | (typeof byDescription)[number][0]
  | 'unknown'

/** The skill that a field belongs to. */
export interface Topic {
  name: string
  description: string
}

export interface Described {
  topic: Topic
  name: string
  type: JsonType
  schema: JsonObject
  /** The array that holds an item lends it its description. */
  parent?: Described | undefined
}

const vague = new Set<Meaning>([
  'unknown',
  'query',
  'name',
  'city',
  'address',
  'expression',
  'code',
  'range',
  'table',
  'column',
])
const moments = new Set<Meaning>(['date-time', 'date', 'clock'])
const languages = new Set<Meaning>(['json', 'base64', 'json-path'])

export function descriptionOf(field: Described): string {
  const { schema, parent } = field
  const own = textOf(schema.description)
  return (own || (parent?.type === 'array' ? descriptionOf(parent) : docstringEntry(field))).slice(0, 1000)
}

/** What a Python docstring, which becomes the skill's description, says after `name:` or `:param name:`. */
export function docstringEntry({ name, topic }: Pick<Described, 'name' | 'topic'>): string {
  if (!name || !topic.description.includes(name)) return ''
  const entry = new RegExp(
    `^[ \\t*-]*(?::param )?${escapeRegExp(name)}(?: ?[(（].{0,80}?[)）])?[:：](.*)`,
    'm',
  )
  return entry.exec(topic.description)?.[1]?.trim() ?? ''
}

function meaningOfName(name: string): Meaning {
  const singular = glossed({ name }).replace(/(?<!s)s$/, '')
  return byName.find(([, sign]) => sign.test(singular))?.[0] ?? 'unknown'
}

/** A label is read as a name is. It corrects a vague name only to what a description in English could. */
function meaningOfDescription(description: string, named: Meaning): Meaning {
  const said = byDescription.find(([, sign]) => sign.test(description))?.[0]
  if (said) return said
  const label = meaningOfName(labelOf(description) ?? '')
  // 时间 is a moment as often as a time of day.
  const labelled = label === 'clock' && named !== 'clock' ? (moments.has(named) ? named : 'date-time') : label
  return named === 'unknown' || byDescription.some(([each]) => each === labelled) ? labelled : 'unknown'
}

export function meaningOf(field: Described): Meaning {
  const { type, schema } = field
  const words = glossed(field)
  const named = meaningOfName(field.name)
  const described = meaningOfDescription(descriptionOf(field).toLowerCase(), named)
  if (type !== 'string') return named === 'unknown' && described === 'id' ? 'id' : named

  const format = textOf(schema.format ?? schema.contentEncoding ?? schema.contentMediaType)
  const meaning = Object.hasOwn(byFormat, format)
    ? byFormat[format as keyof typeof byFormat]
    : reconcile(byTopic(words, field.topic) ?? named, described)
  return (meaning === 'file' || meaning === 'folder') && isBareName(textOf(schema.pattern)) ? 'name' : meaning
}

/** What a general name means to this skill. */
function byTopic(words: string, topic: Topic): Meaning | undefined {
  if (namesEndOfTransfer(words, glossed(topic), topic.description)) return 'file'
  if (!/^(content|data|text|input)$/.test(words)) return undefined
  // `to_json` says what comes out, not what goes in.
  const taken = glossed(topic).replace(/\b(to|as) .*/, '')
  return (['csv', 'json', 'yaml'] as const).find((language) => taken.split(' ').includes(language))
}

function reconcile(named: Meaning, described: Meaning): Meaning {
  if (described === 'unknown') return named
  const isSharper =
    vague.has(named) ||
    (moments.has(named) && moments.has(described)) ||
    (named === 'prose' && languages.has(described)) ||
    (named === 'file' && (described === 'folder' || described === 'json-path')) ||
    (named === 'id' && described === 'uuid')
  return isSharper ? described : named
}

/** A pattern that leaves no room for a folder makes a field a name, whatever it is called. */
function isBareName(pattern: string): boolean {
  if (!pattern) return false
  const samples = stringsMatching(pattern)
  return !samples.some((sample) => sample.startsWith('/') || matches(pattern, `/folder/${sample}`))
}

const roles: Partial<Record<Meaning, FieldRole>> = {
  id: 'id',
  uuid: 'id',
  file: 'path',
  folder: 'path',
  url: 'url',
  host: 'host',
  ip: 'host',
  email: 'email',
  'date-time': 'time',
  date: 'time',
  clock: 'time',
}

export function roleOf({ meaning, type, schema }: Described & { meaning: Meaning }): FieldRole {
  const role = roles[meaning]
  if (choicesOf(schema)) return 'other'
  if (type === 'string') return role ?? ('pattern' in schema || 'format' in schema ? 'other' : 'text')
  return (type === 'integer' || type === 'number') && role === 'id' ? 'id' : 'other'
}
