import { GateError } from '../../core/errors.ts'
import { isObject, valueAt, type JsonObject } from '../../core/json.ts'
import { clip } from '../../evidence/text.ts'
import type { Reply } from '../rpc.ts'
import { clientCapabilities } from './client-features.ts'
import { clientInfo, type McpClient } from './client.ts'
import { malformationsOfReply } from './malformations.ts'
import { lastStatefulRevision, statefulRevisions, statelessRevision } from '../../core/mcp.ts'

const unsupportedVersion = -32022

export const initializeParams = {
  protocolVersion: lastStatefulRevision,
  capabilities: clientCapabilities,
  clientInfo,
}

export interface Agreement {
  /** As the server states it. */
  revision: string
  server: unknown
  capabilities: unknown
}

export function resultOf(reply: Reply, method: string): JsonObject {
  if (reply.kind === 'crashed') throw new GateError(`The library does not start. ${reply.text}`)
  if (reply.kind === 'error') {
    const refusal = `The MCP server refused ${method}: ${clip(reply.message, 300)} (code ${reply.code})`
    throw new GateError(reply.advice ? `${refusal}\n${reply.advice}` : refusal)
  }
  if (!isObject(reply.result)) throw new GateError(`The MCP server's answer to ${method} is not an object.`)
  return reply.result
}

async function discover(client: McpClient): Promise<Agreement> {
  const method = 'server/discover'
  client.revision = statelessRevision
  let reply = await client.request(method)
  const offered =
    reply.kind === 'error' && reply.code === unsupportedVersion && valueAt(reply.data, ['supported'])
  if (Array.isArray(offered) && offered.includes(statelessRevision)) reply = await client.request(method)
  const { _meta, serverInfo, capabilities, supportedVersions } = resultOf(reply, method)
  // A server that answers every method with an empty result has not thereby agreed to anything.
  if (![supportedVersions].flat().includes(statelessRevision))
    throw new GateError(`The MCP server does not offer revision ${statelessRevision}.`)
  client.note(malformationsOfReply(statelessRevision, method, reply))
  const server = serverInfo ?? valueAt(_meta, ['io.modelcontextprotocol/serverInfo'])
  return { revision: statelessRevision, server, capabilities }
}

/**
 * Agrees on `asked`, or else on the newest revision with a handshake. That goes first because the stateless-only
 * servers refuse it without ending, while some older ones end or fall silent on any other first message.
 */
export async function handshake(client: McpClient, asked?: string): Promise<Agreement> {
  if (asked === statelessRevision) return discover(client)
  const params = {
    ...initializeParams,
    protocolVersion: asked ?? lastStatefulRevision,
    capabilities: client.features.capabilities,
  }
  const reply = await client.request('initialize', params)
  const discovered = reply.kind === 'error' && !asked && (await discover(client).catch(() => undefined))
  if (discovered) return discovered
  const { protocolVersion, serverInfo, capabilities } = resultOf(reply, 'initialize')
  const revision = String(protocolVersion)
  client.revision = statefulRevisions.includes(revision) ? revision : lastStatefulRevision
  client.note(malformationsOfReply(client.revision, 'initialize', reply))
  await client.peer.notify('notifications/initialized')
  return { revision, server: serverInfo, capabilities }
}
