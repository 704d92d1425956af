import type { Outcome } from '../../core/call.ts'
import { isObject } from '../../core/json.ts'
import { readResult } from '../../evidence/refusals.ts'
import { isTooDeep, tooDeepAnswer } from '../limits.ts'
import type { Reply } from '../rpc.ts'

const invalidParams = -32602

function textOfBlock(block: unknown): string | undefined {
  if (!isObject(block)) return undefined
  const text = isObject(block.resource) ? block.resource.text : block.text
  return typeof text === 'string' ? text : undefined
}

/** The outcome that a `tools/call` result stands for. Only `isError` makes it a refusal. */
export function outcomeOfToolResult(envelope: unknown): Outcome {
  const result = isObject(envelope) ? envelope : {}
  if (result.resultType === 'input_required') {
    return { kind: 'withheld', text: 'it asks the user for more input, which skillgate does not give' }
  }
  const blocks = Array.isArray(result.content) ? result.content : []
  const written = blocks
    .map(textOfBlock)
    .filter((text) => text !== undefined)
    .join('\n')
  const structured = result.structuredContent ?? undefined
  const { text, value } =
    structured === undefined
      ? readResult(written)
      : { text: written || JSON.stringify(structured), value: structured }
  return { kind: result.isError === true ? 'refused' : 'ok', text, value, envelope }
}

export function outcomeOfToolReply(reply: Reply): Outcome {
  if (reply.kind === 'crashed') return reply
  if (isTooDeep(reply)) return tooDeepAnswer
  if (reply.kind === 'result') return outcomeOfToolResult(reply.result)
  const text = reply.data ? `${reply.message}\n${readResult(reply.data).text}` : reply.message
  if (reply.code === invalidParams) return { kind: 'refused', text, value: text, rpcCode: reply.code }
  return { kind: 'threw', text, errorName: `JSON-RPC error ${reply.code}`, rpcCode: reply.code }
}
