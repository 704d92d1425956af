import { existsSync } from 'node:fs'
import { extname, resolve } from 'node:path'
import { noAbilities, type Connection, type Connector } from '../core/connection.ts'
import { GateError } from '../core/errors.ts'
import { isObject } from '../core/json.ts'
import { readData } from '../system/files.ts'
import { readDeclarations } from './declarations.ts'
import { connectModule } from './hosted.ts'
import { connectMcpStdio } from './mcp/stdio.ts'
import { isUrl, splitExport } from '../config/target.ts'

async function readDeclarationsFile(file: string): Promise<Connection> {
  const data = await readData(file)
  return {
    info: { remote: false },
    abilities: noAbilities,
    skills: readDeclarations(isObject(data) ? (data.tools ?? data.skills ?? data) : data),
    pids: [],
    send: async () => ({ kind: 'withheld', text: 'the target has no handlers' }),
    async close() {},
  }
}

/** Starts whatever kind of library the target names. */
export const connect: Connector = async (launcher, settings) => {
  const { target, headers, auth, startTimeout } = settings
  if (target === undefined)
    throw new GateError('No target. Name one, as in "skillgate run ./tools.ts", or run "skillgate init".')
  if (typeof target !== 'string') return connectMcpStdio(launcher, target, startTimeout)
  if (isUrl(target))
    return (await import('./mcp/http.ts')).connectMcpHttp(
      launcher,
      { url: target, headers, auth },
      startTimeout,
    )

  const { path, exportName } = splitExport(target)
  const file = resolve(launcher.root, path)
  if (!existsSync(file)) throw new GateError(`The target ${file} does not exist.`)
  if (/^\.(json|ya?ml)$/i.test(extname(file))) return readDeclarationsFile(file)
  return connectModule(launcher, settings, { file, exportName })
}
