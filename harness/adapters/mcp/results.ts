import type { Outcome } from '../../core/call.ts'
import { isObject, valueAt } from '../../core/json.ts'
import { readResult } from '../../oracle/refusals.ts'
import { clip, preview } from '../../evidence/text.ts'
import type { Reply } from '../rpc.ts'
import { isRejectedResult } from './malformations.ts'

const invalidParams = -32602
const missingCapability = -32021
const urlElicitationRequired = -32042

function textOfBlock(block: unknown): string | undefined {
  if (!isObject(block)) return undefined
  const text = isObject(block.resource) ? block.resource.text : block.text
  return typeof text === 'string' ? text : undefined
}

/** The outcome that a `tools/call` result stands for. Only `isError` makes it a refusal. */
export function outcomeOfToolResult(envelope: unknown): Outcome {
  const result = isObject(envelope) ? envelope : {}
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

/** Its query is left out, since that differs from call to call and may hold a token. */
export function needsPage(url: unknown): string {
  const page = clip(String(url).replace(/[?#].*/s, ''), 200)
  return `it needs the user to open ${page}. Do that step beforehand, or give the server what it yields`
}

export function outcomeOfToolReply(reply: Reply): Outcome {
  if (reply.kind === 'crashed') return reply
  if (reply.kind === 'result') return outcomeOfToolResult(reply.result)
  const { code, data } = reply
  const page = code === urlElicitationRequired && valueAt(data, ['elicitations', 0, 'url'])
  if (page) return { kind: 'withheld', text: needsPage(page) }
  const lacking = code === missingCapability && valueAt(data, ['requiredCapabilities'])
  if (lacking)
    return { kind: 'withheld', text: `it needs a client with ${preview(lacking)}, which skillgate is not` }
  const text = data ? `${reply.message}\n${readResult(data).text}` : reply.message
  if (code === invalidParams && !isRejectedResult(reply))
    return { kind: 'refused', text, value: text, rpcCode: code }
  return { kind: 'threw', text, errorName: `JSON-RPC error ${code}`, rpcCode: code }
}
