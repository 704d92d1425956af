import { execFile } from 'node:child_process'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { notPermitted } from '../lexicon/runtimes.ts'
import { spawnDirectly } from '../system/child.ts'
import { packageFile } from '../system/files.ts'
import { isOnThisMachine } from '../system/hosts.ts'
import { servedPorts } from '../system/listen.ts'
import type { Backend } from './backend.ts'
import type { Boundary } from './boundary.ts'
import type { Layout } from './layout.ts'
import { Mirror } from './mirror.ts'

const sandboxExec = '/usr/bin/sandbox-exec'

const subpaths = (paths: readonly string[]): string[] =>
  paths.map((path) => `(subpath "${path.replace(/["\\]/g, '\\$&')}")`)

/** In Seatbelt's language, where the last rule that fits wins. Without `ports`, the network is open. */
function profileOf(writable: readonly string[], ports?: readonly number[]): string {
  const network = ports && [
    '(deny network-outbound)',
    '(allow network-outbound (literal "/private/var/run/mDNSResponder"))',
    ...ports.map((port) => `(allow network-outbound (remote ip "localhost:${port}"))`),
    ...subpaths(writable).map((folder) => `(allow network-outbound (remote unix-socket ${folder}))`),
  ]
  return [
    '(version 1)',
    '(allow default)',
    '(deny file-write*)',
    `(allow file-write* ${subpaths(writable).join(' ')} (regex #"^/dev/(null|zero|tty|ptmx|dtracehelper|fd/)"))`,
    '(deny signal)',
    '(allow signal (target same-sandbox))',
    '(deny appleevent-send)',
    '(deny lsopen)',
    ...(network ?? []),
  ].join('\n')
}

/** Contains processes on macOS, in a copy of the project. A process keeps the profile that it was started with. */
export async function openSeatbelt(layout: Layout, boundary: Boundary): Promise<Backend> {
  const { shared, packageCaches, ports } = layout
  const { addresses, isWholeMachine } = boundary.disposables
  const mirror = isWholeMachine ? undefined : new Mirror(layout)
  const writable = mirror ? [mirror.prefix, mirror.temporary, ...shared, ...packageCaches] : ['/']
  const disposable = addresses.filter(({ host }) => isOnThisMachine(host)).map(({ port }) => port)
  const prefix = (isClosed: boolean): string[] => [
    '-p',
    profileOf(writable, isClosed ? [...servedPorts(), ...ports, ...disposable] : undefined),
  ]
  return {
    description: `Files: ${mirror ? 'a copy of the project and of HOME' : 'the real ones'}. The rest: a Seatbelt profile.`,
    mirror,
    spawn: (program, args, options) =>
      spawnDirectly(
        sandboxExec,
        [...prefix(boundary.isSealed && options.role !== 'operator'), program, ...args],
        options,
      ),
    owns: (port) => ports.includes(port),
    refusalIn(text) {
      if (!notPermitted.test(text)) return undefined
      const [address, path] = [/\bconnect\b.*?([\d.]+:\d+)?$/im.exec(text), /'(\/[^']+)'/.exec(text)]
      return path && !address
        ? { kind: 'file', target: path[1]! }
        : { kind: 'port', target: address?.[1] ?? 'localhost:PORT' }
    },
    renew: async () => mirror?.renew(),
    async touchCanaries(file, port) {
      const probe = pathToFileURL(packageFile('dist/harness/sandbox/canary-probe.js')).href
      const script =
        'import(process.argv[1]).then((it) => it.touchCanaries(process.argv[2], +process.argv[3]))'
      await promisify(execFile)(sandboxExec, [
        ...prefix(true),
        process.execPath,
        '-e',
        script,
        probe,
        file,
        `${port}`,
      ])
    },
    async close() {},
  }
}
