import { existsSync } from 'node:fs'
import { dirname, isAbsolute, relative, resolve } from 'node:path'
import { GateError, messageOf } from '../core/errors.ts'
import { isObject, type JsonObject } from '../core/json.ts'
import { whileKillable } from '../system/interrupts.ts'
import { importModule } from '../system/modules.ts'
import { within } from '../system/wait.ts'
import { readDataConfig } from './as-typed.ts'

/** Where a run's settings come from. */
export interface SettingsSource {
  /** By default it is looked for in `root`; with `false`, none is read. */
  configFile?: string | false
  /** Where to look for it, and where paths start if there is none. The default is the current folder. */
  root?: string
  /** Laid over the file. Paths in it are absolute, or start where the file's do. */
  overrides: JsonObject
}

/** A config before it is checked. */
export interface WrittenConfig {
  root: string
  configFile?: string
  overrides: JsonObject
  merged: JsonObject
}

export const configNames = ['ts', 'mts', 'js', 'mjs', 'cjs', 'json', 'yaml', 'yml'].map(
  (extension) => `skillgate.config.${extension}`,
)

/** Flags add to these lists, so that a flag cannot undo the config's `skip`. */
const additiveKeys = new Set(['allow', 'readOnly', 'skip', 'allowHosts', 'disposable', 'require'])

const loadTimeoutMs = 30_000

function findConfig(folder: string): string | undefined {
  const [found, ...others] = configNames.filter((name) => existsSync(resolve(folder, name)))
  if (others.length > 0)
    throw new GateError(`Both ${found} and ${others[0]} exist. Remove one, or choose with --config.`)
  return found && resolve(folder, found)
}

async function importConfig(file: string): Promise<unknown> {
  const loading = whileKillable(() => within(loadTimeoutMs, importModule(file)))
  const exports = await loading.catch((error: unknown) => {
    throw new GateError(`${file} cannot be loaded: ${messageOf(error)}`)
  })
  if (!exports) throw new GateError(`${file} was still loading after ${loadTimeoutMs / 1000} s.`)
  return exports.default
}

async function readConfigFile(file: string): Promise<JsonObject> {
  if (!existsSync(file)) throw new GateError(`The config ${file} does not exist.`)
  const config = /\.(json|ya?ml)$/i.test(file) ? await readDataConfig(file) : await importConfig(file)
  if (!isObject(config))
    throw new GateError(`${file} must hold an object; in a module, as its default export.`)
  return config
}

/** `["A=1", "B"]` as `{ A: "1", B }`, where B has the value that it has here, or `null` if it has none. */
export function envAsObject(env: unknown): unknown {
  if (!Array.isArray(env)) return env
  return Object.fromEntries(
    env.map(String).map((entry) => {
      const at = entry.indexOf('=')
      if (at > 0) return [entry.slice(0, at), entry.slice(at + 1)]
      return [entry, process.env[entry] ?? null]
    }),
  )
}

export function merge(config: JsonObject, overrides: JsonObject): JsonObject {
  const merged = { ...config }
  for (const [key, value] of Object.entries(overrides)) {
    const old = merged[key]
    if (value === undefined) continue
    if (additiveKeys.has(key)) merged[key] = [old ?? [], value].flat()
    else merged[key] = isObject(old) && isObject(value) && key !== 'target' ? { ...old, ...value } : value
  }
  return merged
}

/** A target that starts from the root can be found again in another checkout. */
function fromRoot(target: unknown, root: string): unknown {
  const shorten = (path: unknown): unknown =>
    typeof path === 'string' && isAbsolute(path) ? relative(root, path) || '.' : path
  return isObject(target) && target.cwd ? { ...target, cwd: shorten(target.cwd) } : shorten(target)
}

/** Where paths start, as far as that is known before the config is read. */
export function rootOf({ root = '.', configFile }: SettingsSource): string {
  return configFile ? dirname(resolve(root, configFile)) : resolve(root)
}

export async function readConfig(source: SettingsSource): Promise<WrittenConfig> {
  const folder = resolve(source.root ?? '.')
  const named = source.configFile ?? findConfig(folder)
  const configFile = named ? resolve(folder, named) : undefined
  const root = rootOf(source)
  const config = configFile ? await readConfigFile(configFile) : {}
  const overrides = { ...source.overrides, target: fromRoot(source.overrides.target, root) }
  const withEnv = (written: JsonObject): JsonObject => ({ ...written, env: envAsObject(written.env) })
  return { root, configFile, overrides, merged: merge(withEnv(config), withEnv(overrides)) }
}
