import { noAbilities, type Connection } from '../../core/connection.ts'
import type { LaunchOptions, Launcher } from '../../core/launcher.ts'
import { within } from '../../system/wait.ts'
import { awaitStart, peerOf } from '../start.ts'
import { ClientFeatures, namesFolder, type ClientSettings } from './client-features.ts'
import { openMcpSession } from './session.ts'

export interface StdioServer extends Pick<LaunchOptions, 'cwd' | 'env'> {
  command: string[]
}

/** How long a server has to end by itself once its input is closed. */
const leavingMs = 1000

export async function connectMcpStdio(
  launcher: Launcher,
  { command, cwd, env }: StdioServer,
  settings: ClientSettings,
): Promise<Connection> {
  const child = launcher.start(command, { cwd, env })
  const peer = peerOf(child, child.stdout, child.stdin)
  const clues = (): string => [...peer.takeNoise(), child.stderrTail()].join('\n')
  const features = new ClientFeatures(launcher, settings, namesFolder(launcher, command, cwd))
  const { revision, name, version, skills, send, takeMalformed, onSkillsChanged } = await awaitStart(
    openMcpSession(peer, features),
    settings.startTimeout,
    clues,
  ).catch(async (error: unknown) => {
    await child.stop(0)
    throw error
  })
  return {
    info: {
      name,
      version,
      remote: false,
      mcp: { revision, takeMalformed, transport: 'stdio', command, cwd: cwd ?? launcher.root },
    },
    abilities: { ...noAbilities, call: true },
    skills,
    pids: child.pid ? [child.pid] : [],
    send,
    onSkillsChanged,
    takeNoise: () => peer.takeNoise(),
    async close(force, keepsState) {
      child.stdin.end()
      // The order of the specification. Sent at once, the signal would race with the server's own way of ending.
      if (keepsState && !force) await within(leavingMs, child.exited)
      await child.stop(force ? 0 : undefined)
    },
  }
}
