import type { Outcome, Request } from '../../core/call.ts'
import type { Connection } from '../../core/connection.ts'
import type { Launcher } from '../../core/launcher.ts'
import { awaitCondition, listening, parseUrl, requireFreePort } from '../../platforms/readiness.ts'
import { describeExit } from '../../system/child.ts'
import { within } from '../../system/wait.ts'

/** A connection closes a moment before its process is seen to end. */
const exitLagMs = 1000

/** Starts a server that listens at `url`, so that it is contained and restarted like one on stdio. */
export async function withHttpProcess(
  launcher: Launcher,
  { command, cwd, url }: { command: string[]; cwd?: string; url: string },
  startTimeout: number,
  connect: () => Promise<Connection>,
): Promise<Connection> {
  const address = parseUrl(launcher.expand(url), 'The target')
  await requireFreePort('The server', address)
  const child = launcher.start(command, { cwd })
  const connection = await awaitCondition('The server', listening(address), startTimeout, child)
    .then(connect)
    .catch(async (error: unknown) => {
      await child.stop(0)
      throw error
    })
  async function send(request: Request): Promise<Outcome> {
    const outcome = await connection.send(request)
    const exit = outcome.kind === 'crashed' && (await within(exitLagMs, child.exited))
    return exit ? { kind: 'crashed', text: `The library ${describeExit(child, exit)}` } : outcome
  }
  return {
    ...connection,
    pids: child.pid ? [child.pid] : [],
    send,
    close: (force) => connection.close(force).finally(() => child.stop(force ? 0 : undefined)),
  }
}
