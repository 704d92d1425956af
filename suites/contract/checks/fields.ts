import { isObject, type JsonObject, placeOf } from '../../../harness/core/json.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { namesOf, textOf } from '../../../harness/schema/reading/keywords.ts'
import {
  docstringEntry,
  type Meaning,
  meaningOf,
  type Topic,
} from '../../../harness/schema/values/meaning.ts'
import type { Draft } from '../codes.ts'
import type { SchemaPlace } from '../places.ts'
import type { CompiledSkill } from '../subject.ts'
import { listed } from '../wording.ts'

const formats: Partial<Record<Meaning, string>> = {
  'date-time': 'date-time',
  date: 'date',
  clock: 'time',
  email: 'email',
  url: 'uri',
  ip: 'ipv4',
}

export function* undescribedFields({ skill, places }: CompiledSkill): Generator<Draft> {
  const bare = places.filter((place) => isProperty(place) && !explainsItself(place, skill))
  if (bare.length === 0) return
  const names = listed(bare.map(({ path }) => placeOf(path)))
  yield {
    code: 'undescribed-fields',
    message: `${names} ${bare.length === 1 ? 'has' : 'have'} no description.`,
  }
}

function isProperty({ path }: SchemaPlace): boolean {
  return typeof path.at(-1) === 'string' && path.at(-1) !== '*'
}

/** A container is explained by its parts, and a Python docstring explains a field in the skill's description. */
function explainsItself({ path, schemas }: SchemaPlace, topic: Topic): boolean {
  const name = String(path.at(-1))
  const isExplained = (schema: JsonObject): boolean =>
    textOf(schema.description).trim() !== '' ||
    'const' in schema ||
    'properties' in schema ||
    (schema.title !== undefined && wordsOf(textOf(schema.title)).length > wordsOf(name).length + 1)
  const items = schemas.map((schema) => schema.items).filter(isObject)
  return (
    [...schemas, ...items].some(isExplained) ||
    items.some((item) => '$ref' in item) ||
    docstringEntry({ name, topic }) !== '' ||
    topic.description.includes(`\`${name}\``)
  )
}

export function* missingFormats({ skill, places }: CompiledSkill): Generator<Draft> {
  const lacking = places.flatMap(({ path, schemas }) => {
    const isText = schemas.some(({ type }) => namesOf(type).includes('string'))
    const isBound = schemas.some((schema) =>
      ['format', 'pattern', 'enum', 'const'].some((key) => key in schema),
    )
    if (!isText || isBound) return []
    const name = path.findLast((step) => typeof step === 'string') ?? ''
    const description = schemas.find((schema) => 'description' in schema)?.description
    const format = formats[meaningOf({ topic: skill, name, type: 'string', schema: { description } })]
    return format ? [`${placeOf(path)} (${format})`] : []
  })
  if (lacking.length > 0)
    yield { code: 'missing-format', message: `No format or pattern is declared for ${listed(lacking)}.` }
}
