import { dirname } from 'node:path'
import type { Connection } from '../core/connection.ts'
import { GateError } from '../core/errors.ts'
import type { Child, Launcher, LaunchOptions } from '../core/launcher.ts'
import type { Settings } from '../core/settings/index.ts'
import { packageFile } from '../system/files.ts'
import { within } from '../system/wait.ts'
import { identityOf, readDeclarations } from './declarations.ts'
import type { HostDescription, HostTarget } from './host-protocol.ts'
import { sendBundle, sendOne } from './host-requests.ts'
import { ClientFeatures } from './mcp/client-features.ts'
import { openMcpSession, type McpSession } from './mcp/session.ts'
import { findPython } from './python/interpreter.ts'
import { awaitStart, peerOf } from './start.ts'

const teardownMs = 5000

function startHost(launcher: Launcher, { python }: Settings, file: string, env: LaunchOptions['env']): Child {
  if (!/\.py$/i.test(file)) {
    const host = packageFile('dist/harness/adapters/node/host.js')
    return launcher.start([process.execPath, host], { channel: true, env })
  }
  const interpreter = findPython(python, launcher.root, dirname(file))
  const host = packageFile('harness/adapters/python/host.py')
  const child = launcher.start([interpreter, host], { channel: true, env })
  // A stdio server that runs on import would wait for input for ever. At its end, the import goes on.
  child.stdin.end()
  return child
}

/** The host's connection, with the skills and the calls taken over by its MCP server. */
function overMcp(host: Connection, session: McpSession): Connection {
  const { revision, name, version, skills, send, takeMalformed, onSkillsChanged } = session
  // A function that is named like a tool is that tool's handler.
  const isTool = (...names: string[]): boolean => skills.some((skill) => names.includes(skill.name))
  const { abilities } = host
  return {
    ...host,
    info: { ...host.info, name, version, mcp: { revision, takeMalformed, transport: 'memory' } },
    abilities: {
      ...abilities,
      parse: abilities.parse && !isTool('parse'),
      parseArguments: abilities.parseArguments && !isTool('parseArguments', 'parse_arguments'),
    },
    skills,
    sendBundle: undefined,
    onSkillsChanged,
    send: (request) => (['call', 'content'].includes(request.kind) ? send(request) : host.send(request)),
  }
}

/** Loads a JavaScript, TypeScript or Python module in a process of its own. */
export async function connectModule(
  launcher: Launcher,
  settings: Settings,
  target: HostTarget,
  env?: LaunchOptions['env'],
): Promise<Connection> {
  const child = startHost(launcher, settings, target.file, env)
  try {
    return await awaitStart(
      load(child, { ...target, file: launcher.locate(target.file) }, new ClientFeatures(launcher, settings)),
      settings.startTimeout,
      child.stderrTail,
    )
  } catch (error) {
    await child.stop(0)
    throw error
  }
}

async function load(child: Child, target: HostTarget, features: ClientFeatures): Promise<Connection> {
  if (!child.channel) throw new Error('A host needs a channel.')
  child.stdout.resume()
  const peer = peerOf(child, child.channel, child.channel)
  const loaded = await peer.request('load', target)
  if (loaded.kind !== 'result')
    throw new GateError(
      `The library does not start. ${loaded.kind === 'error' ? loaded.message : loaded.text}`,
    )
  const { name, version, framework, declarations, abilities, mcp, bundles } = loaded.result as HostDescription
  const connection: Connection = {
    info: { ...identityOf({ name, version }), framework, remote: false },
    abilities,
    skills: readDeclarations(declarations),
    pids: child.pid ? [child.pid] : [],
    send: (request) => sendOne(peer, request),
    sendBundle: bundles ? (requests) => sendBundle(peer, requests) : undefined,
    async close(force) {
      if (!force) await within(teardownMs, peer.request('teardown'))
      await child.stop(0)
    },
  }
  return mcp ? overMcp(connection, await openMcpSession(peer, features)) : connection
}
