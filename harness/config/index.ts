import { randomInt } from 'node:crypto'
import { GateError } from '../core/errors.ts'
import { valueAt, type Path } from '../core/json.ts'
import { configSchema, type Settings } from '../core/settings/index.ts'
import { readCases } from './case-files.ts'
import { checked } from '../system/checked.ts'
import { readConfig, type SettingsSource, type WrittenConfig } from './read.ts'

/** Shards must agree on the seed to give the findings of a single run. */
const seedOfShards = 1

function readShard(text: string): Settings['shard'] {
  const [index = 0, count = 0] = text.split('/').map(Number)
  if (index > count) throw new GateError(`There is no shard ${index} of ${count}.`)
  return { index, count }
}

export async function checkConfig({ root, configFile, overrides, merged }: WrittenConfig): Promise<Settings> {
  const unset = Object.entries(merged.env ?? {}).find(([, value]) => value === null)
  if (unset)
    throw new GateError(`The variable ${unset[0]} is to be passed to the library, but it is not set.`)
  const isOverridden = (path: Path): boolean => valueAt(overrides, path) !== undefined
  const config = checked(configSchema, merged, (faults) =>
    configFile && !faults.every(isOverridden) ? configFile : 'A setting',
  )
  return {
    ...config,
    root,
    configFile,
    overridden: Object.keys(overrides).filter((key) => isOverridden([key])),
    // `readConfig` has turned a list into an object.
    env: config.env as Settings['env'],
    cases: await readCases(root, config.cases),
    seed: config.seed ?? (config.shard ? seedOfShards : randomInt(2 ** 31)),
    shard: config.shard === undefined ? undefined : readShard(config.shard),
  }
}

export async function loadSettings(source: SettingsSource): Promise<Settings> {
  return checkConfig(await readConfig(source))
}
