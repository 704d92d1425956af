import { cpSync, realpathSync, renameSync } from 'node:fs'
import { createServer } from 'node:net'
import { dirname, basename, join, resolve } from 'node:path'
import type { z } from 'zod'
import type { coverageSettings } from '../core/settings/coverage.ts'
import type {
  CodePoint,
  Comparison,
  Coverage,
  CoverageTotals,
  CoveredFile,
  HandlerCoverage,
  Thrown,
} from '../core/coverage.ts'
import type { Settings } from '../core/settings/index.ts'
import { packageFile } from '../system/files.ts'
import { listenOnLoopback } from '../system/listen.ts'
import { folderBeside } from '../system/reaper.ts'
import { isUrl, splitExport } from '../system/target.ts'
import { handlersIn } from './handlers.ts'
import { renderLcov } from './lcov.ts'
import { PreloadLine } from './line.ts'
import { CoverageMap, totalsOf } from './map.ts'
import { setupVariable, type Description, type ScriptHits, type Setup } from './protocol.ts'
import { wrappedPackages } from './wrapper.ts'

export { mergeLcov } from './lcov.ts'

const nodeOption = `--require ${JSON.stringify(packageFile('dist/harness/coverage/node/require.cjs'))}`

type Choice = z.output<typeof coverageSettings.coverage>

/** A library may run from a copy of the project, at another path. */
type Paths = Record<'inward' | 'outward', (path: string) => string>

const mapsByRun = new WeakMap<Settings, Map<string, CoverageMap>>()

/** What the run with these settings has covered. Another release that it starts, from another root, is kept apart. */
function mapOf(settings: Settings, root = settings.root): CoverageMap {
  const maps = mapsByRun.get(settings) ?? new Map<string, CoverageMap>()
  mapsByRun.set(settings, maps)
  if (!maps.has(root)) maps.set(root, new CoverageMap(realpathSync(root)))
  return maps.get(root)!
}

export interface RunCoverage {
  totals: CoverageTotals
  lcov: string
  skills: Map<string, HandlerCoverage>
}

/** For the reports, once the run's sessions are closed. `undefined` when no code was measured. */
export function coverageOfRun(settings: Settings): RunCoverage | undefined {
  const map = mapOf(settings)
  const files = map.files()
  const totals = totalsOf(files)
  if (!totals) return undefined
  const skills = handlersIn(files, map.bySkill)
  // Calls ran none of it, so it only starts a program in another language.
  if (map.bySkill.size > 0 && skills.size === 0) return undefined
  return { totals, lcov: renderLcov(files), skills }
}

/** The library's own files that the run has loaded, from the config's folder. */
export function filesOfRun(settings: Settings): string[] {
  return mapOf(settings)
    .files()
    .map(({ file }) => file)
}

/** Measures the processes of one instance of the library. */
export class CoverageMeter implements Coverage {
  readonly #settings: Settings
  readonly #map: () => CoverageMap
  readonly #paths: Paths
  readonly #lines = new Set<PreloadLine>()
  readonly #server = createServer((socket) => {
    const line = new PreloadLine(socket)
    this.#lines.add(line)
    socket.on('close', () => this.#lines.delete(line))
  })
  #setup: Setup | undefined
  #taking: Promise<unknown> = Promise.resolve()

  /** `root` gives the folder from which the library is started at the time. */
  constructor(settings: Settings, root: () => string, paths: Paths = { inward: String, outward: String }) {
    this.#paths = paths
    this.#settings = settings
    this.#map = () => mapOf(settings, root())
  }

  async open(scratch: string, coverage: Choice): Promise<void> {
    const { target, root } = this.#settings
    if (!coverage) return
    const file =
      typeof target === 'string' && !isUrl(target) ? resolve(root, splitExport(target).path) : undefined
    const cache = folderBeside(scratch, 'coverage')
    // Python caches bytecode beside what it imports, which must not be in our package.
    cpSync(packageFile('harness/coverage/python'), cache, { recursive: true })
    renameSync(join(cache, 'start_up.py'), join(cache, 'sitecustomize.py'))
    this.#setup = {
      port: await listenOnLoopback(this.#server.unref()),
      ignored: [
        ...[packageFile('dist/'), packageFile('harness/')].flatMap((path) => [
          path,
          this.#paths.inward(path),
        ]),
        join(realpathSync(dirname(scratch)), basename(scratch)),
      ],
      packages: [...(coverage === true ? [] : coverage.packages), ...(file ? wrappedPackages(file) : [])],
      target: file,
      cache,
    }
  }

  /** `base`, with what makes a process load its preload. The instruments come first on Python's path, and load ours. */
  environment(base: Record<string, string>): Record<string, string> {
    if (!this.#setup) return base
    const [instruments, ...others] = base.PYTHONPATH?.split(':') ?? []
    return {
      ...base,
      [setupVariable]: JSON.stringify(this.#setup),
      // Before the instruments, which would take our connection for the library's.
      NODE_OPTIONS: `${nodeOption} ${base.NODE_OPTIONS ?? ''}`.trim(),
      PYTHONPATH: [instruments, this.#setup.cache, ...others].filter(Boolean).join(':'),
    }
  }

  take = (watching = false): Promise<CodePoint[]> => {
    const taken = this.#taking.then(() =>
      Promise.all([...this.#lines].map((line) => this.#takeFrom(line, watching))),
    )
    this.#taking = taken.catch(() => {})
    return taken.then((points) => points.flat())
  }

  comparisons = async (): Promise<Comparison[]> => {
    await this.#taking
    const told = await Promise.all([...this.#lines].map((line) => line.ask<Comparison[]>('compared')))
    return told.flatMap((some) => some ?? [])
  }

  files = (): CoveredFile[] => this.#map().files()

  attribute = (skill: string, points: readonly CodePoint[]): void => this.#map().attribute(skill, points)
  watchThrows = async <Result>(
    work: () => Promise<Result>,
  ): Promise<{ result: Result; thrown: Thrown[] }> => {
    await this.#taking
    const lines = [...this.#lines]
    await Promise.all(lines.map((line) => line.ask('watch')))
    const result = await work()
    const thrown = await Promise.all(lines.map((line) => line.ask<Thrown[]>('thrown')))
    return { result, thrown: thrown.flatMap((some) => some ?? []) }
  }

  stop = async (): Promise<void> => {
    await this.take()
    await Promise.all([...this.#lines].map((line) => line.ask('stop')))
    this.close()
  }

  close(): void {
    this.#setup = undefined
    this.#server.close()
    for (const line of this.#lines) line.close()
  }

  async #takeFrom(line: PreloadLine, watching: boolean): Promise<CodePoint[]> {
    const { outward } = this.#paths
    const describe = async ({ id }: ScriptHits): Promise<Description | undefined> => {
      const told = await line.ask<Description>(`describe ${id}`)
      if (!told || 'outline' in told || !told.map) return told
      return { ...told, map: { json: outward(told.map.json), file: outward(told.map.file) } }
    }
    const points: CodePoint[][] = []
    for (const hits of (await line.ask<ScriptHits[]>(watching ? 'take watching' : 'take')) ?? [])
      points.push(await this.#map().record({ ...hits, file: outward(hits.file) }, () => describe(hits)))
    return points.flat()
  }
}
