import type { Outcome, Request } from '../core/call.ts'
import { isObject } from '../core/json.ts'
import { outcomeOfResult } from '../oracle/refusals.ts'
import { preview } from '../evidence/text.ts'
import type { HostAnswer } from './host-protocol.ts'
import { isTooDeep, tooDeepAnswer } from './limits.ts'
import { outcomeOfToolResult } from './mcp/results.ts'
import type { Reply, RpcPeer } from './rpc.ts'

function isToolResult(value: unknown): boolean {
  return (
    isObject(value) &&
    Array.isArray(value.content) &&
    isObject(value.content[0]) &&
    value.content[0].type === 'text'
  )
}

/** A reply that is no result, as the answer to each request that it was for. */
function failureOf(reply: Exclude<Reply, { kind: 'result' }>): Outcome {
  return reply.kind === 'crashed' ? reply : { kind: 'threw', text: reply.message, errorName: 'Error' }
}

function outcomeOf(request: Request, answer: HostAnswer): Outcome {
  if (answer.kind !== 'returned') return answer
  const { value, verdict, flaw } = answer
  if (request.kind !== 'call') return { kind: 'ok', text: JSON.stringify(value) ?? '', value, flaw }
  if (isTooDeep(value)) return tooDeepAnswer
  if (verdict != null && verdict !== 'ok' && verdict !== 'refused')
    return {
      kind: 'withheld',
      text: `classify() must return "ok" or "refused", but returned ${preview(verdict)}`,
    }
  const outcome =
    !verdict && isToolResult(value)
      ? outcomeOfToolResult(value)
      : outcomeOfResult(value, verdict ?? undefined)
  return flaw && outcome.kind === 'ok' ? { ...outcome, flaw } : outcome
}

export async function sendOne(peer: RpcPeer, request: Request): Promise<Outcome> {
  const reply = await peer.request('send', request)
  return reply.kind === 'result' ? outcomeOf(request, reply.result as HostAnswer) : failureOf(reply)
}

export async function sendBundle(peer: RpcPeer, requests: readonly Request[]): Promise<Outcome[]> {
  const reply = await peer.request('bundle', requests)
  if (reply.kind !== 'result') return requests.map(() => failureOf(reply))
  const answers = reply.result as HostAnswer[] | null
  if (!answers) return Promise.all(requests.map((request) => sendOne(peer, request)))
  return requests.map((request, at) => outcomeOf(request, answers[at]!))
}
