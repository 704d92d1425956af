import { noAbilities, type Connection } from '../../core/connection.ts'
import type { Launcher } from '../../core/launcher.ts'
import { isLocalUrl } from '../../system/hosts.ts'
import { awaitStart } from '../start.ts'
import { ClientFeatures, type ClientSettings } from './client-features.ts'
import { Credentials, type CredentialSettings } from './credentials.ts'
import { HttpPeer } from './http-peer.ts'
import { openMcpSession } from './session.ts'

export interface HttpServer extends CredentialSettings {
  url: string
}

export async function connectMcpHttp(
  launcher: Launcher,
  server: HttpServer,
  settings: ClientSettings,
): Promise<Connection> {
  const url = launcher.expand(server.url)
  const credentials = new Credentials(launcher, server)
  await credentials.headers()
  const peer = new HttpPeer(url, credentials)
  try {
    const opening = openMcpSession(peer, new ClientFeatures(launcher, settings, true))
    const { revision, name, version, skills, skill, send, takeMalformed, onSkillsChanged } = await awaitStart(
      opening,
      settings.startTimeout,
    )
    peer.schemaOf = (tool) => skill(tool)?.inputSchema
    return {
      info: {
        name,
        version,
        remote: !isLocalUrl(url),
        mcp: { revision, takeMalformed, transport: 'http', url, headers: () => credentials.headers() },
      },
      abilities: { ...noAbilities, call: true },
      skills,
      pids: [],
      send,
      onSkillsChanged,
      close: () => peer.close(),
    }
  } catch (error) {
    await peer.close()
    throw error
  }
}
