import type { ContentRequest, Outcome } from '../../core/call.ts'
import { valueAt } from '../../core/json.ts'
import type { McpClient } from './client.ts'
import { outcomeOfToolReply, outcomeOfToolResult } from './results.ts'

/** For each list, the member of the result that holds it, and the member by which its items are told apart. */
const lists: Partial<Record<ContentRequest['method'], [member: string, key: string]>> = {
  'resources/list': ['resources', 'uri'],
  'resources/templates/list': ['resourceTemplates', 'uriTemplate'],
  'prompts/list': ['prompts', 'name'],
}

/** A resource or a prompt, read like a tool's answer. A list is its first page, as an object. */
export async function readContent(client: McpClient, { method, params }: ContentRequest): Promise<Outcome> {
  const reply = await client.request(method, params)
  if (reply.kind !== 'result') return outcomeOfToolReply(reply)
  const itemsOf = (member: string): unknown[] => [valueAt(reply.result, [member]) ?? []].flat()
  const [member, key] = lists[method] ?? []
  if (member && key) {
    const structuredContent = Object.fromEntries(itemsOf(member).map((item) => [valueAt(item, [key]), item]))
    return outcomeOfToolResult({ structuredContent })
  }
  if (method === 'prompts/get')
    return outcomeOfToolResult({ structuredContent: { messages: itemsOf('messages') } })
  const content = itemsOf('contents').map((resource) => {
    const text = valueAt(resource, ['text'])
    return text === undefined ? { type: 'resource', resource } : { type: 'text', text }
  })
  return outcomeOfToolResult({ content })
}
