import { cpSync, existsSync, realpathSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import ms from 'ms'
import { GateError } from '../core/errors.ts'
import type { Launcher } from '../core/launcher.ts'
import type { Settings } from '../core/settings/index.ts'
import { isInside } from './paths.ts'

/** A command that names one of these means to make it. */
const dataFile = /\.(?:db|sqlite3?)$/i

function copyFolder(from: string, scratch: string): void {
  if (!statSync(from, { throwIfNoEntry: false })?.isDirectory())
    throw new GateError(`"workspace.from" is ${from}, which is not a folder.`)
  const source = realpathSync(from)
  if (isInside(scratch, source))
    throw new GateError(`"workspace.from" is ${from}, which holds {scratch} itself.`)
  cpSync(source, scratch, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true })
}

/** Fills a fresh `{scratch}` with the user's sample data. */
export async function prepareWorkspace(
  launcher: Launcher,
  { workspace, root, startTimeout }: Settings,
): Promise<void> {
  const { from, setup } = workspace ?? {}
  if (from) copyFolder(resolve(root, from), launcher.scratch)
  if (!setup) return
  // It runs in {scratch}, but the script that it names usually lies beside the config.
  const command = setup.map((word, at) => {
    const file = resolve(root, word)
    const isScript = (at > 0 || word.includes('/')) && existsSync(file) && statSync(file).isFile()
    return isScript && !existsSync(resolve(launcher.scratch, word)) && !dataFile.test(word) ? file : word
  })
  const ended = await launcher.run(command, {
    cwd: launcher.scratch,
    role: 'service',
    timeoutMs: startTimeout,
  })
  if (ended.code === 0) return
  const how = ended.timedOut ? `did not end within ${ms(startTimeout)} ("startTimeout")` : ended.description
  throw new GateError(
    `"workspace.setup" (${setup.join(' ')}) ${how}.\n${ended.stderr || ended.stdout}`.trim(),
  )
}
