import { messageOf } from '../../../harness/core/errors.ts'
import { openStdio, type StdioWire } from '../../../harness/platforms/mcp/wire.ts'
import { within } from '../../../harness/system/wait.ts'
import type { Context } from '../codes.ts'
import type { McpServer } from './server.ts'

const malformedLine = '{"jsonrpc":"2.0","id":'
/** The official clients wait 2 s before they send SIGTERM. */
const exitWithinMs = 3000

/** A second process is treated roughly, so that the next suite can go on with the first. */
export async function checkStdio(
  context: Context,
  { endpoint, env, platform }: McpServer<'stdio'>,
): Promise<void> {
  const { launcher, settings } = context
  const open = (): Promise<StdioWire | void> =>
    openStdio(launcher, endpoint.command, { cwd: endpoint.cwd, env }, settings.startTimeout).catch(
      (error: unknown) =>
        context.notChecked({
          reason: `mcp: the rules of stdio, as a second process of the server does not start. ${messageOf(error)}`,
        }),
    )

  let wire = await open()
  if (!wire) return
  wire.child.stdin.write(`${malformedLine}\n`)
  const failure = await wire.failureToList(settings.timeout)
  context.count(1)
  if (failure) {
    const message = 'After a line that is no JSON, the server does not list its tools.'
    // The official SDKs for Node and Python go on. Others do not, such as Rust's up to 1.5.
    const severity = context.instruments.attached() ? 'error' : 'warning'
    context.report({
      code: 'mcp-malformed-message-fatal',
      severity,
      place: platform,
      message,
      input: malformedLine,
      observed: failure,
    })
    await wire.child.stop(0)
    if (!(wire = await open())) return
  }

  wire.child.stdin.end()
  const exit = await within(exitWithinMs, wire.child.exited)
  context.count(1)
  if (!exit)
    context.report({
      code: 'mcp-outlives-input',
      place: platform,
      message: `The server still runs ${exitWithinMs / 1000} s after its input was closed.`,
    })
  await wire.child.stop(0)
}
