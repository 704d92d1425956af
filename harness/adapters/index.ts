import { statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { isUrl, splitExport } from '../system/target.ts'
import type { Connection, Connector } from '../core/connection.ts'
import { GateError } from '../core/errors.ts'
import { openDeclarationsFile } from './declarations-file.ts'
import { connectModule } from './hosted.ts'
import { connectBothEras } from './mcp/eras.ts'
import { connectMcpStdio } from './mcp/stdio.ts'
import { identify } from './packages/discovery.ts'

/** SKILL.md stands for its folder, and so does a manifest that has a tool file beside it. */
function standsForFolder(file: string): boolean {
  if (!/^(?:skill\.md|manifest\.json)$/i.test(basename(file))) return false
  return identify(dirname(file)).some((one) => (one.kind === 'package' ? one.tool : one.file === file))
}

/** Starts whatever kind of library the target names. */
export const connect: Connector = async (launcher, settings) => {
  const { target, headers, auth } = settings
  if (target === undefined)
    throw new GateError('No target. Name one, as in "skillgate run ./tools.ts", or run "skillgate init".')
  async function connectAt(url: string): Promise<Connection> {
    if (!URL.canParse(launcher.expand(url))) throw new GateError(`The target ${url} is not a valid URL.`)
    const { connectMcpHttp } = await import('./mcp/http.ts')
    return connectBothEras(settings, (asked) => connectMcpHttp(launcher, { url, headers, auth }, asked))
  }
  if (typeof target !== 'string') {
    const { url } = target
    if (!url) return connectBothEras(settings, (asked) => connectMcpStdio(launcher, target, asked))
    const { withHttpProcess } = await import('./mcp/http-process.ts')
    return withHttpProcess(launcher, { ...target, url }, settings.startTimeout, () => connectAt(url))
  }
  if (isUrl(target)) return connectAt(target)

  const { path, exportName } = splitExport(target)
  const file = resolve(launcher.root, path)
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats)
    throw new GateError(
      `The target ${file} does not exist. A URL starts with http:// or https://, and a server's command goes after "--".`,
    )
  if (stats.isDirectory() || standsForFolder(file)) {
    const { connectFolder } = await import('./packages/index.ts')
    return connectFolder(launcher, settings, stats.isDirectory() ? file : dirname(file))
  }
  if (/\.(?:json|ya?ml)$/i.test(file)) return openDeclarationsFile(file)
  return connectBothEras(settings, (asked) => connectModule(launcher, asked, { file, exportName }))
}
