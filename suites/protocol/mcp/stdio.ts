import { messageOf } from '../../../harness/core/errors.ts'
import { openStdio, type StdioWire } from '../../../harness/platforms/mcp/wire.ts'
import { within } from '../../../harness/system/wait.ts'
import type { Context } from '../codes.ts'
import type { McpServer } from './server.ts'

const malformedLine = '{"jsonrpc":"2.0","id":'
/** The official clients wait 2 s before they send SIGTERM. */
const exitWithinMs = 3000
const lastChanceMs = 10_000

/** One that is only slow to exit gets a warning. */
async function checkExit(context: Context, { child }: StdioWire, platform?: string): Promise<void> {
  child.stdin.end()
  context.count(1)
  if (await within(exitWithinMs, child.exited)) return
  const exit = await within(lastChanceMs - exitWithinMs, child.exited)
  context.report({
    code: 'mcp-outlives-input',
    place: platform,
    severity: exit && 'warning',
    message: `The server still runs ${(exit ? exitWithinMs : lastChanceMs) / 1000} s after its input was closed.`,
  })
}

/** The `arguments` suite reports this of a target too, and names the call that prints. */
function checkStdout(context: Context, wire: StdioWire, platform?: string): void {
  const isKnown = !platform && context.earlierFindings.some(({ code }) => code === 'stdout-noise')
  const lines = [...wire.takeNoise(), ...(platform ? [] : context.library.takeNoise())]
  context.count(1)
  if (isKnown || lines.length === 0) return
  context.report({
    code: 'mcp-stdout-not-protocol',
    place: platform,
    message: 'The server writes lines to stdout that are no JSON-RPC messages.',
    observed: [...new Set(lines)].join('\n'),
  })
}

/** A second process is treated roughly, so that the next suite can go on with the first. */
export async function checkStdio(
  context: Context,
  { endpoint, env, platform }: McpServer<'stdio'>,
): Promise<void> {
  const { launcher, settings } = context
  const open = (): Promise<StdioWire | void> =>
    openStdio(launcher, endpoint.command, { cwd: endpoint.cwd, env }, settings).catch((error: unknown) =>
      context.notChecked({
        reason: `mcp: the rules of stdio, as a second process of the server does not start. ${messageOf(error)}`,
      }),
    )

  let wire = await open()
  if (!wire) return
  checkStdout(context, wire, platform)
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

  await checkExit(context, wire, platform)
  await wire.child.stop(0)
}
