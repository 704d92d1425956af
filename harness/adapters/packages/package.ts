import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import type { Launcher, LaunchOptions } from '../../core/launcher.ts'
import type { Manifest, Reading, SkillPackage } from '../../core/package.ts'
import type { Abilities } from '../../core/connection.ts'
import type { Settings } from '../../core/settings/index.ts'
import type { Skill } from '../../core/skill.ts'
import type { HostTarget } from '../host-protocol.ts'
import { connectModule } from '../hosted.ts'
import type { PackageFiles } from './discovery.ts'
import { readManifest } from './manifest.ts'
import type { HostPool, Startable } from './pool.ts'

type Offer = Reading<{ skills: Skill[]; abilities: Abilities }>

export interface Surroundings {
  launcher: Launcher
  settings: Settings
  pool: HostPool
  /** What each module offered earlier in the run. It spares a restart from loading every package again. */
  offers: Map<string, Offer>
}

export interface LoadedPackage {
  audit: SkillPackage
  abilities?: Abilities
  tool?: Startable
  bridge?: Startable
  toolWithout(key: string): Startable | undefined
}

/** The same on every run, so that findings are, and too odd to turn up by chance. */
function dummyValue(name: string): string {
  return `skillgate-dummy-${createHash('sha256').update(name).digest('hex').slice(0, 24)}`
}

/** Values for the required keys. Whatever they are, they are searched for in every answer. */
function supplyKeys(
  manifest: Reading<Manifest>,
  { launcher, settings }: Surroundings,
): Record<string, string> {
  const names = manifest.ok ? manifest.value.requiredKeys : []
  const keys = Object.fromEntries(names.map((name) => [name, settings.env[name] ?? dummyValue(name)]))
  for (const [name, value] of Object.entries(keys)) launcher.addSecret(name, value)
  return keys
}

function moduleOf(
  target: HostTarget,
  env: LaunchOptions['env'],
  { launcher, settings }: Surroundings,
): Startable {
  return {
    id: JSON.stringify([target.file, statSync(target.file).mtimeMs, Object.entries(env ?? {})]),
    start: () => connectModule(launcher, settings, target, env),
  }
}

async function offerOf(module: Startable, { pool, offers }: Surroundings): Promise<Offer> {
  const known = offers.get(module.id)
  if (known) return known
  const started = await pool.open(module)
  const offer: Offer = started.ok
    ? { ok: true, value: { skills: started.value.skills, abilities: started.value.abilities } }
    : started
  offers.set(module.id, offer)
  return offer
}

/** Reads a package's manifest, and loads its tool file and its bridge file, each in its own process. */
export async function loadPackage(files: PackageFiles, around: Surroundings): Promise<LoadedPackage> {
  const { label, folder } = files
  const manifest = await readManifest(files.manifest)
  const keys = supplyKeys(manifest, around)
  const toolWith = (env: LaunchOptions['env']): Startable | undefined =>
    files.tool ? moduleOf({ file: files.tool }, env, around) : undefined
  const tool = toolWith(keys)
  const bridge = files.bridge ? moduleOf({ file: files.bridge, bridgesOnly: true }, keys, around) : undefined
  const [code, bridging] = await Promise.all([
    tool ? offerOf(tool, around) : ({ ok: false, reason: 'There is no tool.py or tool.js.' } as const),
    bridge && offerOf(bridge, around),
  ])
  if (bridge) await around.pool.release(bridge)
  const bridges = bridging ?? code
  return {
    audit: {
      kind: 'package',
      label,
      folder,
      manifest,
      skills: code.ok
        ? { ok: true, value: code.value.skills.map((skill) => ({ ...skill, package: label })) }
        : code,
      bridges:
        bridging?.ok === false
          ? bridging
          : { ok: true, value: bridges.ok ? bridges.value.abilities.bridges : [] },
    },
    abilities: code.ok ? code.value.abilities : undefined,
    tool,
    bridge: bridge ?? tool,
    toolWithout: (key) => toolWith({ ...keys, [key]: undefined }),
  }
}
