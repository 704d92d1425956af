import { mkdtemp, readdir } from 'node:fs/promises'
import { join, posix } from 'node:path'
import { list } from 'tar'
import { GateError } from '../../../harness/core/errors.ts'
import { isObject, type JsonObject, parseJson, valueAt } from '../../../harness/core/json.ts'
import type { ApiSource } from '../../../harness/core/settings/drift.ts'
import { clip } from '../../../harness/evidence/text.ts'
import { objectOf, textOf } from '../../../harness/schema/reading/keywords.ts'
import { maxBytes, type Reading } from './download.ts'
import { typeItems } from './named-types.ts'
import { Bundle, type Item, type Surface } from './surface.ts'
import { Converter } from './types/converter.ts'
import { Modules } from './types/modules.ts'

type NpmSource = Extract<ApiSource, { npm: string }>

const maxMethodDepth = 6

export async function npmSurface(source: NpmSource, reading: Reading): Promise<Surface> {
  return typesSurface(await filesIn(await pack(source.npm, reading)), source)
}

/** The user's own npm knows their registry and credentials. Nothing of the package is run. */
async function pack(spec: string, { launcher, settings }: Reading): Promise<string> {
  const folder = await mkdtemp(join(launcher.scratch, 'package-'))
  const flags = [
    '--ignore-scripts',
    '--no-update-notifier',
    '--loglevel=error',
    '--fetch-retries=0',
    '--prefer-online',
  ]
  const { code, description, stderr, timedOut } = await launcher.run(
    ['npm', 'pack', ...flags, '--pack-destination', folder, '--', spec],
    { role: 'tool', timeoutMs: settings.drift.timeout },
  )
  const [tarball] = await readdir(folder)
  if (code === 0 && tarball) return join(folder, tarball)
  throw new GateError(
    `\`npm pack ${spec}\` ${timedOut ? 'timed out' : description}: ${clip(stderr.trim(), 300)}`,
  )
}

/** The manifest and the declaration files, by their paths in the package. Nothing is written to disk. */
async function filesIn(tarball: string): Promise<Map<string, string>> {
  const files = new Map<string, string>()
  let bytes = 0
  await list({
    file: tarball,
    filter: (path, { size }) => /(\.d\.[cm]?ts|\/package\.json)$/.test(path) && (bytes += size) <= maxBytes,
    onReadEntry(entry) {
      const chunks: Buffer[] = []
      entry.on('data', (chunk) => chunks.push(chunk))
      entry.on('end', () =>
        files.set(entry.path.replace(/^[^/]*\//, ''), new TextDecoder().decode(Buffer.concat(chunks))),
      )
    },
  })
  if (bytes > maxBytes)
    throw new GateError(`Its type declarations are larger than ${maxBytes / 2 ** 20} MiB.`)
  return files
}

export function typesSurface(files: Map<string, string>, source: Omit<NpmSource, 'name' | 'npm'>): Surface {
  const manifest = objectOf(parseJson(files.get('package.json') ?? ''))
  const main = valueAt(manifest, ['exports', '.', 'types']) ?? manifest.main
  const entry = source.entry ?? (textOf(manifest.types ?? manifest.typings ?? main) || 'index.d.ts')
  const modules = new Modules(files)
  const scope = modules.open(posix.normalize(entry))
  if (!scope)
    throw new GateError(`The package has no type declarations at ${entry}. Name the file in "entry".`)

  const converter = new Converter(modules)
  const bundle = new Bundle(($ref) => converter.expand({ $ref }))
  const schemaOf = (name: string): JsonObject => converter.named(scope, [name])
  const types = typeItems(modules.namesIn(scope), source, source.methods ? [] : ['*'], (name) =>
    bundle.add(schemaOf(name)),
  )

  function methodsIn(member: JsonObject, path: string[]): [string, Item][] {
    const { takes, properties, allOf } = converter.expand(member)
    const deprecated = member.deprecated === true || undefined
    if (takes)
      return [
        [path.join('.'), { sends: bundle.add({ type: 'object', properties: { body: takes } }), deprecated }],
      ]
    if (path.length > maxMethodDepth) return []
    return [
      ...[allOf]
        .flat()
        .filter(isObject)
        .flatMap((part) => methodsIn(part, path)),
      ...Object.entries(objectOf(properties)).flatMap(([name, inner]) =>
        methodsIn(objectOf(inner), [...path, name]),
      ),
    ]
  }
  const methods = source.methods ? Object.fromEntries(methodsIn(schemaOf(source.methods), [])) : {}
  return {
    version: textOf(manifest.version),
    items: { ...types, ...methods },
    definitions: bundle.definitions,
  }
}
