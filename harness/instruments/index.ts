import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Instruments, OutsideConnection } from '../core/instruments.ts'
import type { Launcher } from '../core/launcher.ts'
import type { Settings } from '../core/settings/index.ts'
import { packageFile } from '../system/files.ts'
import { loopback } from '../system/hosts.ts'
import { folderBeside } from '../system/reaper.ts'
import { openJournal } from './journal.ts'
import { openMemoryMeter } from './memory.ts'
import { anyOf, globSource, splitOrigin } from './patterns.ts'
import { preloadVariables, type Setup } from './protocol.ts'
import { createRecorder } from './recorder.ts'

const nodeOption = `--require ${JSON.stringify(packageFile('dist/harness/instruments/node/require.cjs'))}`

function flag(file: string, on: boolean): void {
  if (on) writeFileSync(file, '')
  else rmSync(file, { force: true })
}

/** Python caches bytecode beside what it imports, which must not be in our package. */
function copyPythonPreload(folder: string): string {
  const copy = join(folder, 'python')
  try {
    cpSync(packageFile('harness/instruments/python'), copy, { recursive: true })
    return copy
  } catch (error) {
    // The reaper has not started yet.
    rmSync(folder, { recursive: true, force: true })
    throw error
  }
}

/** `currentSkill` names the skill that is being called, for outbound requests. */
export async function openInstruments(
  settings: Settings,
  expand: Launcher['expand'],
  currentSkill: () => string | undefined,
): Promise<Instruments> {
  let attached = false
  const connections = new Map<string, OutsideConnection>()
  const mocks =
    settings.upstreams.length > 0
      ? await (
          await import('./mocks/server.ts')
        ).serveMocks(settings, expand, (connection) => connections.set(connection.host, connection))
      : undefined
  const memory = await openMemoryMeter()
  const folder = folderBeside(expand('{scratch}'), 'instruments')
  const setup: Setup = {
    nodeOption,
    pythonPath: copyPythonPreload(folder),
    guardFile: join(folder, 'guard'),
    openFile: join(folder, 'open'),
    watchFile: join(folder, 'watch'),
    journalFile: join(folder, 'journal'),
    memoryPort: memory.port,
    loopback: loopback.source,
    allowed: anyOf(settings.allowHosts.map((host) => globSource(splitOrigin(host).host))),
    mocks: mocks?.setup,
  }
  const journal = openJournal(setup.journalFile, (entry) => {
    if (entry.kind === 'attached') attached = true
    else if (entry.kind === 'connection')
      connections.set(entry.host, { host: entry.host, allowed: entry.allowed })
    else recorder.take(entry)
  })
  const recorder = createRecorder({
    watchFile: setup.watchFile,
    namedEndpoints: settings.faultTokenEndpoints.map(expand),
    drain: journal.drain,
    currentSkill,
  })

  return {
    environment: (base) => preloadVariables(setup, base),
    attached() {
      journal.drain()
      return attached
    },
    guard(mode) {
      flag(setup.openFile, mode === 'allowed-hosts')
      flag(setup.guardFile, mode !== 'off')
    },
    takeConnections() {
      journal.drain()
      const taken = [...connections.values()]
      connections.clear()
      return taken
    },
    upstreams: recorder,
    retainedMemory: memory.read,
    async close() {
      mocks?.close()
      memory.close()
      journal.close()
    },
  }
}
