import { posix } from 'node:path'
import { GateError } from '../../../../harness/core/errors.ts'
import { type JsonObject, parseJson, valueAt } from '../../../../harness/core/json.ts'
import type { ApiSource } from '../../../../harness/core/settings/drift.ts'
import { listOf, objectOf, textOf } from '../../../../harness/schema/reading/keywords.ts'
import { Bundle } from '../bundle.ts'
import { typeItems } from '../named-types.ts'
import type { Item, Surface } from '../surface.ts'
import { Converter } from './converter.ts'
import { Modules } from './modules.ts'

export type NpmSource = Extract<ApiSource, { npm: string }>

const maxMethodDepth = 6

/** From a package's manifest and declaration files: an item for each type that is picked, and for each method. */
export function typesSurface(files: Map<string, string>, source: Omit<NpmSource, 'name' | 'npm'>): Surface {
  const manifest = objectOf(parseJson(files.get('package.json') ?? ''))
  const entry = source.entry ?? entryOf(manifest)
  const modules = new Modules(files)
  const scope = modules.open(posix.normalize(entry))
  if (!scope)
    throw new GateError(`The package has no type declarations at ${entry}. Name the file in "entry".`)

  const converter = new Converter(modules)
  const bundle = new Bundle(($ref) => converter.expand({ $ref }))
  const items = typeItems(modules.namesIn(scope), source, source.methods ? [] : ['*'], (name) =>
    bundle.add(converter.named(scope, [name])),
  )
  if (source.methods)
    for (const [name, { sends, deprecated }] of methodsIn(
      converter.named(scope, [source.methods]),
      converter,
    ))
      items[name] = { sends: bundle.add(sends), deprecated }
  return { version: textOf(manifest.version), items, definitions: bundle.definitions() }
}

function entryOf(manifest: JsonObject): string {
  const exported = valueAt(manifest, ['exports', '.', 'types'])
  return textOf(manifest.types ?? manifest.typings ?? exported ?? manifest.main) || 'index.d.ts'
}

function* methodsIn(
  member: JsonObject,
  converter: Converter,
  path: string[] = [],
): Generator<[string, Item]> {
  const { takes, properties, allOf } = converter.expand(member)
  if (takes) {
    const sends = { type: 'object', properties: { body: takes } }
    yield [path.join('.'), { sends, deprecated: member.deprecated === true || undefined }]
  } else if (path.length <= maxMethodDepth) {
    for (const base of listOf(allOf)) yield* methodsIn(objectOf(base), converter, path)
    for (const [name, inner] of Object.entries(objectOf(properties)))
      yield* methodsIn(objectOf(inner), converter, [...path, name])
  }
}
