import { mkdtemp, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { list } from 'tar'
import { GateError } from '../../../harness/core/errors.ts'
import { clip } from '../../../harness/evidence/text.ts'
import { maxBytes, type SourceContext } from './download.ts'
import type { Surface } from './surface.ts'
import { type NpmSource, typesSurface } from './types/index.ts'

export async function npmSurface(source: NpmSource, context: SourceContext): Promise<Surface> {
  return typesSurface(await filesIn(await pack(source.npm, context)), source)
}

/** The user's own npm knows their registry and credentials. Nothing of the package is run. */
async function pack(spec: string, { launcher, settings }: SourceContext): Promise<string> {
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
