import type { Outcome, Request } from '../../core/call.ts'
import type { Connection } from '../../core/connection.ts'
import type { ClientSettings } from './client-features.ts'
import { statelessRevision } from '../../core/mcp.ts'
import { statelessOnly } from '../../lexicon/runtimes.ts'

/** A server of the older era may never answer `server/discover`. It is given twice the time that it took to start. */
const leastProbeMs = 1500

/**
 * Connects to a server, and to its stateless side too once that is needed: for a call that asks for it, and for a
 * tool that works only there. On stdio an era lasts for the process, so that is a second one.
 */
export async function connectBothEras<Settings extends ClientSettings>(
  settings: Settings,
  connect: (settings: Settings) => Promise<Connection>,
): Promise<Connection> {
  const started = performance.now()
  const main = await connect(settings)
  const { mcp } = main.info
  if (!mcp || mcp.revision === statelessRevision || settings.mcpClient.revision) return main

  const startTimeout = Math.min(settings.startTimeout, leastProbeMs + 2 * (performance.now() - started))
  const mcpClient = { ...settings.mcpClient, revision: statelessRevision }
  let opening: Promise<Connection | undefined> | undefined
  let opened: Connection | undefined
  const stateless = (): Promise<Connection | undefined> =>
    (opening ??= connect({ ...settings, startTimeout, mcpClient }).then(
      (connection) => (opened = connection),
      () => undefined,
    ))
  const needsStateless = new Map<string, boolean>()

  async function send(request: Request): Promise<Outcome> {
    if (request.kind !== 'call') return main.send(request)
    if (request.client?.stateless || needsStateless.get(request.skill))
      return ((await stateless()) ?? main).send(request)
    const outcome = await main.send(request)
    const isRejected = outcome.kind !== 'ok' && statelessOnly.test(outcome.text)
    if (!isRejected || needsStateless.get(request.skill) === false) return outcome
    const again = await (await stateless())?.send(request)
    const isCured = again !== undefined && !statelessOnly.test(again.text)
    needsStateless.set(request.skill, isCured)
    return isCured ? again : outcome
  }

  return {
    ...main,
    info: {
      ...main.info,
      mcp: {
        ...mcp,
        takeMalformed: () => [...mcp.takeMalformed(), ...(opened?.info.mcp?.takeMalformed() ?? [])],
        statelessSkills: async () => (await stateless())?.skills,
      },
    },
    send,
    async close(force, keepsState) {
      await Promise.all([
        main.close(force, keepsState),
        opened ? opened.close(force) : void opening?.then((late) => late?.close(true)),
      ])
    },
  }
}
