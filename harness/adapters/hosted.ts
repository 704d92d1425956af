import type { Outcome, Request } from '../core/call.ts'
import type { Connection } from '../core/connection.ts'
import { GateError } from '../core/errors.ts'
import { isObject } from '../core/json.ts'
import type { Child } from '../core/launcher.ts'
import { outcomeOfResult } from '../evidence/refusals.ts'
import { within } from '../system/wait.ts'
import { readDeclarations } from './declarations.ts'
import type { HostAnswer, HostDescription, HostTarget } from './host-protocol.ts'
import { outcomeOfToolResult } from './mcp/results.ts'
import type { Reply } from './rpc.ts'
import { awaitStart, peerOf } from './start.ts'

const teardownMs = 5000

function isToolResult(value: unknown): boolean {
  return (
    isObject(value) &&
    Array.isArray(value.content) &&
    isObject(value.content[0]) &&
    value.content[0].type === 'text'
  )
}

function outcomeOf(request: Request, reply: Reply): Outcome {
  if (reply.kind === 'crashed') return reply
  if (reply.kind === 'error') return { kind: 'threw', text: reply.message, errorName: 'Error' }
  const answer = reply.result as HostAnswer
  if (answer.kind === 'threw') return answer
  const { value, verdict, flaw } = answer
  if (request.kind !== 'call') return { kind: 'ok', text: JSON.stringify(value) ?? '', value, flaw }
  const outcome =
    !verdict && isToolResult(value) ? outcomeOfToolResult(value) : outcomeOfResult(value, verdict)
  return flaw && outcome.kind === 'ok' ? { ...outcome, flaw } : outcome
}

/** Loads a module in a host that was started with a channel. */
export async function connectHost(
  child: Child,
  target: HostTarget,
  startTimeoutMs: number,
): Promise<Connection> {
  if (!child.channel) throw new Error('A host needs a channel.')
  child.stdout.resume()
  const peer = peerOf(child, child.channel, child.channel)
  const loaded = await awaitStart(peer.request('load', target), startTimeoutMs, child.stderrTail)
  if (loaded.kind !== 'result')
    throw new GateError(
      `The library does not start. ${loaded.kind === 'error' ? loaded.message : loaded.text}`,
    )
  const { name, version, framework, declarations, abilities } = loaded.result as HostDescription
  return {
    info: { name, version, framework, remote: false },
    abilities,
    skills: readDeclarations(declarations),
    pids: child.pid ? [child.pid] : [],
    send: (request) => peer.request('send', request).then((reply) => outcomeOf(request, reply)),
    async close(force) {
      if (!force) await within(teardownMs, peer.request('teardown'))
      await child.stop(0)
    },
  }
}
