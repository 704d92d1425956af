import type { Outcome } from '../../core/call.ts'
import { valueAt } from '../../core/json.ts'
import type { McpClient } from './client.ts'
import { outcomeOfToolReply, outcomeOfToolResult } from './results.ts'

/** A resource's contents, read like a tool's answer. With no `uri`, the first page of resources, by their URIs. */
export async function readResources(client: McpClient, uri: string | undefined): Promise<Outcome> {
  const reply = await (uri === undefined
    ? client.request('resources/list')
    : client.request('resources/read', { uri }))
  if (reply.kind !== 'result') return outcomeOfToolReply(reply)
  const items = [valueAt(reply.result, [uri === undefined ? 'resources' : 'contents']) ?? []].flat()
  if (uri === undefined) {
    const structuredContent = Object.fromEntries(items.map((item) => [valueAt(item, ['uri']), item]))
    return outcomeOfToolResult({ structuredContent })
  }
  const content = items.map((resource) => {
    const text = valueAt(resource, ['text'])
    return text === undefined ? { type: 'resource', resource } : { type: 'text', text }
  })
  return outcomeOfToolResult({ content })
}
