import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import type { Instruments, OutsideConnection } from '../core/instruments.ts'
import type { Launcher } from '../core/launcher.ts'
import type { Settings } from '../core/settings/index.ts'
import { packageFile } from '../system/files.ts'
import { isLoopback, loopback } from '../system/hosts.ts'
import { servedPorts } from '../system/listen.ts'
import { folderBeside } from '../system/reaper.ts'
import { createAuthority } from './gateway/certificates.ts'
import { Gateway } from './gateway/index.ts'
import { createBundles } from './gateway/trust.ts'
import { openJournal } from './journal.ts'
import { openMemoryMeter } from './memory.ts'
import { loadMocks } from './mocks/index.ts'
import { originSource } from './mocks/mock.ts'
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

/** curl reads only the lower-case `http_proxy`, and some programs only the upper-case names. */
function proxyVariables(port: number): Record<string, string> {
  const url = `http://127.0.0.1:${port}`
  const direct = `localhost,127.0.0.1,127.0.0.0/8,0.0.0.0,::1,${hostname()}`
  return {
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: direct,
    http_proxy: url,
    https_proxy: url,
    no_proxy: direct,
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
  const dialledHosts = new Set<string>()
  const tappedPorts = new Set<number>()
  const mocks = await loadMocks(settings, expand)
  const memory = await openMemoryMeter()
  const folder = folderBeside(expand('{scratch}'), 'instruments')
  const pythonPath = copyPythonPreload(folder)
  const [watchFile, journalFile] = [join(folder, 'watch'), join(folder, 'journal')]
  const allowed = anyOf(settings.allowHosts.map((host) => globSource(splitOrigin(host).host)))

  let requested = false
  const noteRequest = (dialled = 0): void => {
    requested ||= currentSkill() !== undefined && !servedPorts().has(dialled)
  }

  const journal = openJournal(journalFile, (entry) => {
    if (entry.kind === 'attached') attached = true
    else if (entry.kind === 'http') noteRequest(entry.port)
    else if (entry.kind === 'dialled') dialledHosts.add(entry.host)
    else if (entry.kind === 'tapped') tappedPorts.add(entry.port)
    else if (entry.kind !== 'connection') recorder.take(entry)
    else if (!connections.get(entry.host)?.unmocked)
      connections.set(entry.host, { host: entry.host, allowed: entry.allowed })
  })
  const recorder = createRecorder({
    watchFile,
    namedEndpoints: settings.faultTokenEndpoints.map(expand),
    allowedOrigins: anyOf(settings.allowHosts.map(expand).map(originSource)),
    drain: journal.drain,
    currentSkill,
  })
  const authority = createAuthority()
  const gateway = new Gateway({
    authority,
    mocks,
    recorder,
    allowed: new RegExp(allowed, 'i'),
    dialledHosts: () => (journal.drain(), [...dialledHosts]),
    onConnection: (connection) => connections.set(connection.host, connection),
    onRequest: noteRequest,
  })
  const port = await gateway.listen()
  // For programs that have no preload. Where the port is taken, only `divert` brings them to the mock.
  const ofServices = expand(JSON.stringify(settings.services)).match(/\d+/g)?.map(Number) ?? []
  for (const mocked of mocks.loopbackPorts)
    if (!ofServices.includes(mocked)) await gateway.listen(mocked).catch(() => {})

  const setup: Setup = {
    nodeOption,
    pythonPath,
    guardFile: join(folder, 'guard'),
    openFile: join(folder, 'open'),
    watchFile,
    journalFile,
    memoryPort: memory.port,
    loopback: loopback.source,
    allowed,
    gateway: { port, authority: authority.certificate, variables: proxyVariables(port) },
    mocks: { origins: mocks.origins, anyHost: mocks.anyHost },
  }
  const bundles = createBundles(folder, authority.certificate)

  return {
    environment: (base) => ({
      ...preloadVariables(setup, base),
      SSL_CERT_FILE: bundles.fileFor(base.SSL_CERT_FILE),
      // Given SSL_CERT_DIR, curl ignores that file.
      CURL_CA_BUNDLE: bundles.fileFor(base.CURL_CA_BUNDLE ?? base.SSL_CERT_FILE),
    }),
    attached() {
      journal.drain()
      return attached
    },
    guard(mode) {
      flag(setup.openFile, mode === 'allowed-hosts')
      flag(setup.guardFile, mode !== 'off')
      bundles.trustMachine(mode === 'off' || settings.allowHosts.length > 0)
      gateway.guard(mode)
    },
    takeConnections() {
      journal.drain()
      const taken = [...connections.values()]
      if (taken.length > 0) noteRequest()
      connections.clear()
      return taken
    },
    allowedNames() {
      journal.drain()
      const listed = settings.allowHosts
        .map((host) => splitOrigin(host).host)
        .filter((host) => !host.includes('*'))
      return [
        ...listed,
        ...[...dialledHosts, ...connections.keys()].filter((host) => new RegExp(allowed, 'i').test(host)),
      ]
    },
    mocks: (dialled) => mocks.loopbackPorts.includes(dialled),
    async divert(host, dialled) {
      journal.drain()
      if (!isLoopback(host) || servedPorts().has(dialled)) return undefined
      if (mocks.loopbackPorts.includes(dialled)) return port
      return tappedPorts.has(dialled) ? undefined : gateway.relayTo({ host, port: dialled })
    },
    upstreams: {
      record: recorder.record,
      withFault: recorder.withFault,
      wereCalled: () => (journal.drain(), requested),
      areFailing: () => recorder.watch()?.fault !== undefined,
      guesses: () => gateway.guesses,
      isImitated: (skill) => mocks.imitated.has(skill),
    },
    reset: mocks.reset,
    retainedMemory: memory.read,
    async close() {
      gateway.close()
      memory.close()
      journal.close()
    },
  }
}
