import pLimit from 'p-limit'
import type { Connection } from '../../core/connection.ts'
import { GateError } from '../../core/errors.ts'
import type { Launcher } from '../../core/launcher.ts'
import type { SkillPackage } from '../../core/package.ts'
import type { Settings } from '../../core/settings/index.ts'
import { discover } from './discovery.ts'
import { loadPackage, type Surroundings } from './package.ts'
import { HostPool, maxRunning } from './pool.ts'
import { Routes } from './routes.ts'

const loadedAtOnce = 4
const offersOfRun = new WeakMap<Settings, Surroundings['offers']>()

/** Among many, a package that does not start is a finding. Alone, it leaves nothing to check. */
function demandStart({ manifest, skills }: SkillPackage): void {
  // Without its manifest it got no keys, which may be why.
  if (!skills.ok) throw new GateError(manifest.ok ? skills.reason : `${manifest.reason} ${skills.reason}`)
}

/** A skill package, a SKILL.md folder, or a folder of any number of them, as one library. */
export async function connectFolder(
  launcher: Launcher,
  settings: Settings,
  folder: string,
): Promise<Connection> {
  const found = discover(folder)
  if (found.length === 0)
    throw new GateError(
      `${folder} holds no skill package (manifest.json with tool.py or tool.js) and no SKILL.md. To check a module, name its file.`,
    )
  const files = found.filter((one) => one.kind === 'package')
  const isLone = found.every((one) => one.folder === folder)
  const offers: Surroundings['offers'] = (!isLone && offersOfRun.get(settings)) || new Map()
  offersOfRun.set(settings, offers)
  const pool = new HostPool()
  const packages = await pLimit(loadedAtOnce).map(files, (one) =>
    loadPackage(one, { launcher, settings, pool, offers }),
  )

  const lone = isLone ? packages[0] : undefined
  if (lone?.tool) demandStart(lone.audit)
  const manifest = lone?.audit.manifest.ok ? lone.audit.manifest.value : undefined
  const routes = new Routes(packages)
  return {
    info: {
      name: manifest?.name,
      version: manifest?.version,
      remote: false,
      packages: [
        ...packages.map(({ audit }) => audit),
        ...found.filter((one) => one.kind === 'instructions'),
      ],
    },
    abilities: routes.abilities,
    skills: routes.skills,
    get pids() {
      return pool.pids
    },
    async prepare(requests) {
      const modules = new Set(
        requests.map((request) => routes.find(request)).filter((one) => typeof one !== 'string'),
      )
      await Promise.all([...modules].slice(0, maxRunning).map((module) => pool.open(module)))
    },
    async send(request) {
      const module = routes.find(request)
      return typeof module === 'string' ? { kind: 'withheld', text: module } : pool.send(module, request)
    },
    close: (force) => pool.close(force),
  }
}
