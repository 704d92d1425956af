import { Credentials } from '../../adapters/mcp/credentials.ts'
import { HttpPeer } from '../../adapters/mcp/http-peer.ts'
import { ClientFeatures, type ClientSettings } from '../../adapters/mcp/client-features.ts'
import { statelessMeta } from '../../adapters/mcp/client.ts'
import { statelessRevision } from '../../core/mcp.ts'
import { openMcpSession, type McpSession } from '../../adapters/mcp/session.ts'
import { awaitStart, peerOf } from '../../adapters/start.ts'
import type { Child, Launcher, LaunchOptions } from '../../core/launcher.ts'
import { within } from '../../system/wait.ts'

/** A server process of one check's own, to be treated roughly. */
export interface StdioWire {
  child: Child
  /** Lines on its stdout that were not protocol. */
  takeNoise(): string[]
  /** Why the server does not list its tools now, if it does not. */
  failureToList(timeoutMs: number): Promise<string | undefined>
}

export async function openStdio(
  launcher: Launcher,
  command: string[],
  options: LaunchOptions,
  settings: ClientSettings,
): Promise<StdioWire> {
  const child = launcher.start(command, options)
  const peer = peerOf(child, child.stdout, child.stdin)
  const features = new ClientFeatures(launcher, settings, true)
  // A server that asks for roots just as its input closes would stay, to wait for the answer.
  features.capabilities = {}
  const { revision } = await awaitStart(openMcpSession(peer, features), settings.startTimeout).catch(
    async (error: unknown) => {
      await child.stop(0)
      throw error
    },
  )
  const params = revision === statelessRevision ? { _meta: statelessMeta } : {}
  return {
    child,
    takeNoise: () => peer.takeNoise(),
    async failureToList(timeoutMs) {
      let reply = await within(timeoutMs, peer.request('tools/list', params))
      // The answer to an unreadable line has no id, so it may have been taken for this request's.
      if (reply?.kind === 'error') reply = await within(timeoutMs, peer.request('tools/list', params))
      if (!reply) return 'It no longer answers.'
      return reply.kind === 'result' ? undefined : reply.kind === 'error' ? reply.message : reply.text
    },
  }
}

/** Does `work` in a session opened with exactly these headers. Gives `undefined` if the server opens none. */
export async function inHttpSession<Result>(
  launcher: Launcher,
  server: { url: string; headers: Record<string, string> },
  settings: ClientSettings,
  work: (session: McpSession) => Promise<Result> | Result,
): Promise<Result | undefined> {
  const peer = new HttpPeer(server.url, new Credentials(launcher, server))
  try {
    return await within(
      settings.timeout,
      openMcpSession(peer, new ClientFeatures(launcher, settings, true)).then(work, () => undefined),
    )
  } finally {
    await peer.close()
  }
}
