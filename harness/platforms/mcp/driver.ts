import { connectBothEras } from '../../adapters/mcp/eras.ts'
import { connectMcpHttp } from '../../adapters/mcp/http.ts'
import { connectMcpStdio } from '../../adapters/mcp/stdio.ts'
import type { ClientBehaviour, Outcome } from '../../core/call.ts'
import type { Connection } from '../../core/connection.ts'
import { GateError, messageOf } from '../../core/errors.ts'
import type { McpSettings } from '../../core/settings/platform.ts'
import { within } from '../../system/wait.ts'
import { startApp, type App } from '../app.ts'
import type { Driver, Host } from '../driver.ts'
import { timedOut } from '../http.ts'
import { environmentOf, credentialsOf } from '../credentials.ts'

export class McpDriver implements Driver {
  readonly connection: Connection
  readonly pids: number[]
  readonly remote: boolean
  readonly url: string | undefined
  /** What a server on stdio was started with. */
  readonly env: Record<string, string>
  readonly #app: App | undefined

  private constructor(connection: Connection, env: Record<string, string>, app?: App) {
    this.connection = connection
    this.pids = app?.pids ?? connection.pids
    this.remote = connection.info.remote
    this.url = app?.url
    this.env = env
    this.#app = app
  }

  static async start(host: Host, mcp: McpSettings): Promise<McpDriver> {
    const { launcher, settings } = host
    const { command, cwd, headers } = mcp
    const env = environmentOf(credentialsOf(launcher, settings).variables, mcp.env)
    const app = command ? undefined : await startApp(host, 'mcp', mcp, '/mcp')
    try {
      const connection = await connectBothEras(settings, (asked) =>
        app
          ? connectMcpHttp(launcher, { url: app.url, headers }, asked)
          : connectMcpStdio(launcher, { command: command!, cwd, env }, asked),
      )
      return new McpDriver(connection, env, app)
    } catch (error) {
      await app?.child?.stop(0)
      throw new GateError(`The mcp app is not ready. ${messageOf(error)}`)
    }
  }

  deliver(args: unknown, skill: string, timeoutMs: number): Promise<Outcome> {
    return this.deliverAs({}, args, skill, timeoutMs)
  }

  async deliverAs(
    client: ClientBehaviour,
    args: unknown,
    skill: string,
    timeoutMs: number,
  ): Promise<Outcome> {
    return (
      (await within(timeoutMs, this.connection.send({ kind: 'call', skill, args, client }))) ??
      timedOut('mcp', timeoutMs)
    )
  }

  async stop(): Promise<void> {
    await this.connection.close(false)
    await this.#app?.child?.stop()
  }
}
