import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { parseEnv } from 'node:util'
import { sampleFile } from '../lexicon/machine/syntax.ts'
import { credentialsIn, inValue, namedIn, type Found } from './in-values.ts'
import { isOpaque } from './shapes.ts'

const maxBytes = 256 * 1024
const envFile = /^\.env(?:\.|rc$|$)|\.env$|^\.dev\.vars$/
const settingsFile =
  /^\.?(?:secrets?|credentials?|config|settings|auth|tokens?)\b.*\.(?:json|ya?ml|toml|ini)$/i

/** The folder of a path and those above it, up to its package's own or the root. */
function* foldersAround(path: string, root: string): Generator<string> {
  if (!existsSync(path)) return
  let folder = statSync(path).isDirectory() ? path : dirname(path)
  yield folder
  const isTop = (): boolean =>
    folder === root || ['package.json', 'pyproject.toml'].some((name) => existsSync(join(folder, name)))
  for (let depth = 0; depth < 3 && !isTop(); depth++) yield (folder = dirname(folder))
}

/** What we may not read, the library may not either. */
function unlessDenied<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

function textOf(file: string): string {
  const stats = statSync(file)
  return stats.isFile() && stats.size <= maxBytes ? readFileSync(file, 'utf8').replace(/^\ufeff/, '') : ''
}

function* inFolder(folder: string): Generator<Found> {
  for (const name of unlessDenied(() => readdirSync(folder)) ?? []) {
    if (sampleFile.test(name) || !(envFile.test(name) || settingsFile.test(name))) continue
    const text = unlessDenied(() => textOf(join(folder, name))) ?? ''
    if (envFile.test(name))
      for (const [variable, value = ''] of Object.entries(parseEnv(text))) yield* inValue(variable, value)
    else yield* [...credentialsIn(name, text), ...namedIn(text)].filter(({ value }) => isOpaque(value))
  }
}

/** The secrets in the files where a library keeps its own settings: in `root`, and beside each of `paths`. */
export function* inFiles(root: string, paths: readonly string[]): Generator<Found> {
  const folders = new Set([root, ...paths.flatMap((path) => [...foldersAround(resolve(root, path), root)])])
  for (const folder of folders) yield* inFolder(folder)
}
