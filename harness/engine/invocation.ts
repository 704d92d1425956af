import { relative } from 'node:path'
import { envAsObject, merge, type WrittenConfig } from '../config/read.ts'
import { GateError } from '../core/errors.ts'
import { forEachLeaf, isObject, mapStrings, type JsonObject } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import { seal, unseal } from '../secrets/seal.ts'
import { notStored, withoutGivenValues } from './given-values.ts'
import { holdsMask, maskOf, type SecretStore } from './secrets.ts'

/** What a report keeps of how its run was started. The values that were given are in it only sealed. */
export function invocationOf(
  { root, configFile, overrides }: WrittenConfig,
  out: string,
  secrets: SecretStore,
): Report['invocation'] {
  // Code cannot be stored, and where the reports go is for the replay to say.
  const { out: _out, customSuites: _suites, shard: _shard, trace: _trace, ...kept } = overrides
  const whole = JSON.stringify(kept, (_, value) =>
    isObject(value) && value.constructor !== Object ? undefined : value,
  )
  const shown = mapStrings(withoutGivenValues(JSON.parse(whole), root), secrets.mask) as JsonObject
  const given = envAsObject(kept.env) as JsonObject
  // Another machine is likely to have its own value for a credential, under the same name.
  if (Array.isArray(shown.env))
    shown.env = shown.env.map((entry: string) => {
      const name = entry.slice(0, -notStored.length - 1)
      return entry.endsWith(notStored) && secrets.find(String(given[name]))
        ? `${name}=${maskOf(name)}`
        : entry
    })
  return {
    root: relative(out, root) || '.',
    configFile: configFile && relative(root, configFile),
    overrides: shown,
    sealed: JSON.stringify(shown) === whole ? undefined : seal(whole),
  }
}

export const isWithheld = (text: string): boolean => holdsMask(text) || text.includes(notStored)

/** The run's own overrides under the replay's. Where they cannot be unsealed, a secret comes from this environment. */
export function overridesFor({ invocation, seed }: Report, given: JsonObject): JsonObject {
  const unsealed = invocation.sealed && unseal(invocation.sealed)
  const stored: JsonObject = unsealed ? JSON.parse(unsealed) : invocation.overrides
  const written = Array.isArray(stored.env)
    ? stored.env.map(String)
    : Object.entries(stored.env ?? {}).map((entry) => entry.join('='))
  const env = {
    ...(envAsObject(written.map((entry) => (holdsMask(entry) ? entry.split('=')[0] : entry))) as JsonObject),
    ...(envAsObject(given.env) as JsonObject),
  }
  const overrides = { ...merge({ ...stored, seed }, given), env }
  const missing = new Set<string>()
  forEachLeaf(overrides, (leaf, [key, name]) => {
    if (!isWithheld(String(leaf))) return
    const flags: JsonObject = {
      env: `--env ${name}=VALUE`,
      headers: `--header '${name}: VALUE'`,
      target: '--target, or the command after "--"',
    }
    missing.add(String(flags[String(key)] ?? `"${key}" in a config`))
  })
  if (missing.size > 0)
    throw new GateError(
      `The run was given values that only the machine that made its report can read. Give them again: ${[...missing].join('; ')}`,
    )
  return overrides
}
