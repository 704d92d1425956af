import { noAbilities, type Connection } from '../../core/connection.ts'
import type { Launcher } from '../../core/launcher.ts'
import { isLocalUrl } from '../../system/hosts.ts'
import { awaitStart } from '../start.ts'
import { Credentials, type CredentialSettings } from './credentials.ts'
import { HttpPeer } from './http-peer.ts'
import { openMcpSession } from './session.ts'

export interface HttpServer extends CredentialSettings {
  url: string
}

export async function connectMcpHttp(
  launcher: Launcher,
  server: HttpServer,
  startTimeoutMs: number,
): Promise<Connection> {
  const url = launcher.expand(server.url)
  const credentials = new Credentials(launcher, server)
  await credentials.headers()
  const peer = new HttpPeer(url, credentials)
  try {
    const { revision, name, version, skills, send } = await awaitStart(openMcpSession(peer), startTimeoutMs)
    peer.schemas = new Map(skills.map((skill) => [skill.name, skill.inputSchema]))
    return {
      info: {
        name,
        version,
        remote: !isLocalUrl(url),
        mcp: { revision, transport: 'http', url, headers: () => credentials.headers() },
      },
      abilities: { ...noAbilities, call: true },
      skills,
      pids: [],
      send,
      close: () => peer.close(),
    }
  } catch (error) {
    await peer.close()
    throw error
  }
}
