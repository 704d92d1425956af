import type { Outcome, Request } from '../../core/call.ts'
import { GateError } from '../../core/errors.ts'
import { isObject, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { clip } from '../../evidence/text.ts'
import { identityOf, maxSkills, readDeclarations } from '../declarations.ts'
import type { Reply, RpcPeer } from '../rpc.ts'
import { outcomeOfToolReply } from './results.ts'

const lastStatefulRevision = '2025-11-25'
export const statelessRevision = '2026-07-28'
const maxPages = 2000
const clientInfo = { name: 'skillgate', version: '1' }

/** What every request carries from the stateless revision on. */
export const statelessMeta = {
  'io.modelcontextprotocol/protocolVersion': statelessRevision,
  'io.modelcontextprotocol/clientCapabilities': {},
  'io.modelcontextprotocol/clientInfo': clientInfo,
}

export const initializeParams = { protocolVersion: lastStatefulRevision, capabilities: {}, clientInfo }

export interface McpSession {
  revision: string
  name?: string
  version?: string
  skills: Skill[]
  send(request: Request): Promise<Outcome>
}

function resultOf(reply: Reply, method: string): JsonObject {
  if (reply.kind === 'crashed') throw new GateError(`The library does not start. ${reply.text}`)
  if (reply.kind === 'error') {
    const refusal = `The MCP server refused ${method}: ${clip(reply.message, 300)} (code ${reply.code})`
    throw new GateError(reply.advice ? `${refusal}\n${reply.advice}` : refusal)
  }
  if (!isObject(reply.result)) throw new GateError(`The MCP server's answer to ${method} is not an object.`)
  return reply.result
}

/** Every server but the stateless-only ones takes `initialize`, and those refuse it without ending. */
async function handshake(peer: RpcPeer): Promise<{ revision: string; server: unknown; meta?: JsonObject }> {
  const initialized = await peer.request('initialize', initializeParams)
  if (initialized.kind === 'error') {
    const discovered = await peer.request('server/discover', { _meta: statelessMeta })
    if (discovered.kind === 'result') {
      const { _meta, serverInfo } = resultOf(discovered, 'server/discover')
      const server = serverInfo ?? (isObject(_meta) ? _meta['io.modelcontextprotocol/serverInfo'] : undefined)
      return { revision: statelessRevision, server, meta: statelessMeta }
    }
  }
  const { protocolVersion, serverInfo } = resultOf(initialized, 'initialize')
  await peer.notify('notifications/initialized')
  return { revision: String(protocolVersion), server: serverInfo }
}

async function listTools(peer: RpcPeer, _meta: JsonObject | undefined): Promise<unknown[]> {
  const pages: unknown[][] = []
  const cursors = new Set<unknown>()
  let cursor: unknown
  let count = 0
  do {
    if (cursors.has(cursor))
      throw new GateError(
        `The MCP server's tools/list never ends: it repeats the cursor ${JSON.stringify(cursor)}.`,
      )
    if (cursors.size === maxPages || count > maxSkills) {
      throw new GateError(
        `The MCP server's tools/list goes past the limit of ${maxPages} pages or ${maxSkills} tools.`,
      )
    }
    cursors.add(cursor)
    const { tools, nextCursor } = resultOf(await peer.request('tools/list', { cursor, _meta }), 'tools/list')
    if (!Array.isArray(tools))
      throw new GateError("The MCP server's answer to tools/list has no list of tools.")
    pages.push(tools)
    count += tools.length
    // An empty string is a real cursor.
    cursor = nextCursor ?? undefined
  } while (cursor !== undefined)
  return pages.flat()
}

/** Agrees on a revision with a server on any transport, and reads its tools. */
export async function openMcpSession(peer: RpcPeer): Promise<McpSession> {
  const { revision, server, meta } = await handshake(peer)
  const tools = readDeclarations(await listTools(peer, meta))
  return {
    revision,
    ...identityOf(server),
    // MCP has no default for a schema that is left out.
    skills: tools.map((skill) => ({ ...skill, inputSchema: skill.declaration.inputSchema })),
    send: (request) =>
      request.kind === 'call'
        ? peer
            .request('tools/call', { name: request.skill, arguments: request.args, _meta: meta })
            .then(outcomeOfToolReply)
        : Promise.resolve({ kind: 'withheld', text: `an MCP server has no ${request.kind}` }),
  }
}
