import { createHash } from 'node:crypto'
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import which from 'which'
import { GateError, messageOf } from '../core/errors.ts'
import type { Launcher } from '../core/launcher.ts'

export interface Release {
  url: string
  sha256: string
}

const version = '1.4.2'
const officialFiles: Record<string, [name: string, sha256: string]> = {
  'linux-x64': ['linux-amd64.tar.gz', 'c827501f510265db9c3313e4164d2585a97c7a3485ed440b93f7b1cfe6facd28'],
  'linux-arm64': ['linux-arm64.tar.gz', '0e9515502f80edb562f12c0b12a59085c0b113c6416d728e3c2a9e5a7506cc5c'],
  'darwin-x64': ['macos-amd64.zip', 'ed79f1356fcc98ac645e6c9732def8fcd84cfeec8c6a2e92476663bda27b9550'],
  'darwin-arm64': ['macos-arm64.zip', '93635cccab3f7c689f890218ccbb92b0440a42f1380681a7d732a072915d7b76'],
}
const installTimeoutMs = 300_000

const onPath = (program: string): string | undefined => which.sync(program, { nothrow: true }) ?? undefined

function cacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'skillgate')
}

/** The k6 that `load.k6` names, or else the one on PATH, or else the one that skillgate installed. */
export function findK6(setting?: string, root = '.'): string | undefined {
  if (setting) return onPath(resolve(root, setting)) ?? onPath(setting)
  return onPath('k6') ?? onPath(join(cacheFolder(), 'k6'))
}

async function runTool(launcher: Launcher, command: string[]): Promise<void> {
  const ended = await launcher.run(command, { role: 'tool', timeoutMs: installTimeoutMs })
  if (ended.code !== 0)
    throw new Error(`${command[0]} ${ended.description}. ${ended.stderr.slice(-500)}`.trim())
}

async function fromConda(launcher: Launcher, manager: string, folder: string): Promise<string> {
  const prefix = join(folder, 'environment')
  const channel = ['--override-channels', '--channel', 'conda-forge']
  await runTool(launcher, [manager, 'create', '--yes', '--quiet', '--prefix', prefix, ...channel, 'k6>=1'])
  return join(prefix, 'bin', 'k6')
}

/** Downloads a release into `folder` and returns its program. Nothing is unpacked before the checksum fits. */
export async function fromRelease(launcher: Launcher, release: Release, folder: string): Promise<string> {
  const response = await fetch(release.url, { signal: AbortSignal.timeout(installTimeoutMs) })
  if (!response.ok) throw new Error(`${release.url} answered with HTTP ${response.status}.`)
  const bytes = Buffer.from(await response.arrayBuffer())
  const sha256 = createHash('sha256').update(bytes).digest('hex')
  if (sha256 !== release.sha256)
    throw new Error(`${release.url} has the SHA-256 ${sha256}, not ${release.sha256}.`)
  const archive = join(folder, 'archive')
  await writeFile(archive, bytes)
  // The release for macOS is a zip file, which the tar of macOS reads.
  await runTool(launcher, ['tar', '-xf', archive, '-C', folder, '--strip-components', '1'])
  return join(folder, 'k6')
}

function officialRelease(): Release {
  const system = `${process.platform}-${process.arch}`
  const file = officialFiles[system]
  if (!file) throw new Error(`No release is pinned for ${system}.`)
  const url = `https://github.com/grafana/k6/releases/download/v${version}/k6-v${version}-${file[0]}`
  return { url, sha256: file[1] }
}

/** As `findK6`, but a missing k6 is installed into the cache. */
export async function ensureK6(
  launcher: Launcher,
  setting: string | undefined,
  notice: (text: string) => void,
): Promise<string> {
  const found = findK6(setting, launcher.root)
  if (found) return found
  if (setting) throw new GateError(`load.k6 names ${setting}, which is not a program that can be run.`)

  const program = join(cacheFolder(), 'k6')
  const manager = ['micromamba', 'mamba', 'conda'].map(onPath).find(Boolean)
  const source = manager ? `conda-forge, with ${manager}` : `its official release ${version}`
  notice(`k6 is not on PATH. Installing it as ${program} from ${source}.`)
  try {
    await mkdir(cacheFolder(), { recursive: true })
    const folder = await mkdtemp(join(cacheFolder(), 'installing-'))
    const fetched = manager
      ? fromConda(launcher, manager, folder)
      : fromRelease(launcher, officialRelease(), folder)
    // k6 is one self-contained file. The rename keeps another run from seeing half of it.
    await fetched
      .then((file) => rename(file, program))
      .finally(() => rm(folder, { recursive: true, force: true }))
    return program
  } catch (error) {
    throw new GateError(
      `k6 could not be installed from ${source}: ${messageOf(error)}\nPut k6 on PATH, or set load.k6 to its path.`,
    )
  }
}
