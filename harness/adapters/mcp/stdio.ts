import { noAbilities, type Connection } from '../../core/connection.ts'
import type { LaunchOptions, Launcher } from '../../core/launcher.ts'
import { awaitStart, peerOf } from '../start.ts'
import { openMcpSession } from './session.ts'

export interface StdioServer extends Pick<LaunchOptions, 'cwd' | 'env'> {
  command: string[]
}

export async function connectMcpStdio(
  launcher: Launcher,
  { command, cwd, env }: StdioServer,
  startTimeoutMs: number,
): Promise<Connection> {
  const child = launcher.start(command, { cwd, env })
  const peer = peerOf(child, child.stdout, child.stdin)
  const clues = (): string => [...peer.takeNoise(), child.stderrTail()].join('\n')
  const { revision, name, version, skills, send } = await awaitStart(
    openMcpSession(peer),
    startTimeoutMs,
    clues,
  )
  return {
    info: {
      name,
      version,
      remote: false,
      mcp: { revision, transport: 'stdio', command, cwd: cwd ?? launcher.root },
    },
    abilities: { ...noAbilities, call: true },
    skills,
    pids: child.pid ? [child.pid] : [],
    send,
    takeNoise: () => peer.takeNoise(),
    close(force) {
      child.stdin.end()
      return child.stop(force ? 0 : undefined)
    },
  }
}
