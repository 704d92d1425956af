import { readdir } from 'node:fs/promises'
import { resolve } from 'node:path'
import { GateError } from '../../../harness/core/errors.ts'
import { isObject } from '../../../harness/core/json.ts'
import type { ApiSource } from '../../../harness/core/settings/drift.ts'
import { listOf, objectOf } from '../../../harness/schema/reading/keywords.ts'
import { pointerTo } from '../../../harness/schema/reading/walk.ts'
import { isUrl } from '../../../harness/system/target.ts'
import { Bundle } from './bundle.ts'
import { readDocument, type SourceContext } from './download.ts'
import { typeItems } from './named-types.ts'
import type { Surface } from './surface.ts'

type JsonSchemaSource = Extract<ApiSource, { jsonSchema: string }>

const placeholder = '{revision}'

/** An item for each definition, and `#` for the document itself. */
export async function jsonSchemaSurface(source: JsonSchemaSource, context: SourceContext): Promise<Surface> {
  const version = source.jsonSchema.includes(placeholder) ? await newestRevision(source, context) : undefined
  const location = source.jsonSchema.replaceAll(placeholder, version ?? '')
  const document = await readDocument(location, context)
  if (!isObject(document)) throw new GateError(`${location} is not a JSON Schema.`)

  const references = new Map([['#', '#']])
  for (const holder of ['definitions', '$defs'])
    for (const name of Object.keys(objectOf(document[holder])))
      references.set(name, `#${encodeURI(pointerTo([holder, name]))}`)
  const bundle = Bundle.of(document)
  const describesValue = ['type', 'properties', '$ref', 'allOf', 'anyOf', 'oneOf', 'enum'].some(
    (keyword) => keyword in document,
  )
  if (!describesValue) references.delete('#')
  const items = typeItems([...references.keys()], source, [describesValue ? '#' : '*'], (name) =>
    bundle.add({ $ref: references.get(name) }),
  )
  return { version, items, definitions: bundle.definitions() }
}

/** A new revision of MCP is a new folder, and the old one never changes. */
async function newestRevision(
  { jsonSchema, revisions }: JsonSchemaSource,
  context: SourceContext,
): Promise<string> {
  if (revisions === undefined && isUrl(jsonSchema))
    throw new GateError(`A URL with ${placeholder} needs "revisions", the URL of a list of them.`)
  const listing = revisions ?? resolve(context.settings.root, jsonSchema.split(placeholder)[0]!)
  const entries =
    revisions === undefined ? await readdir(listing) : listOf(await readDocument(listing, context))
  const newest = entries
    .map((entry) => String(isObject(entry) ? entry.name : entry))
    .filter((name) => /^\d{4}-\d\d-\d\d$/.test(name))
    .sort()
    .at(-1)
  if (!newest) throw new GateError(`${listing} lists no revision named by its date.`)
  return newest
}
