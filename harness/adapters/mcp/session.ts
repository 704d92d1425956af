import type { Malformation, Outcome, Request } from '../../core/call.ts'
import { valueAt } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { identityOf } from '../declarations.ts'
import type { RpcPeer } from '../rpc.ts'
import type { ClientFeatures } from './client-features.ts'
import { McpClient, statelessMeta } from './client.ts'
import { readContent } from './content.ts'
import { handshake } from './handshake.ts'
import { callTool } from './tool-call.ts'
import { ToolList } from './tool-list.ts'

export interface McpSession {
  revision: string
  name?: string
  version?: string
  skills: Skill[]
  /** As it is declared now. */
  skill(name: string): Skill | undefined
  send(request: Request): Promise<Outcome>
  takeMalformed(): Malformation[]
  onSkillsChanged(listener: (skills: Skill[]) => void): void
}

/** Agrees on a revision with a server on any transport, and reads its tools. */
export async function openMcpSession(peer: RpcPeer, features: ClientFeatures): Promise<McpSession> {
  const client = new McpClient(peer, features)
  const { revision, server, capabilities } = await handshake(client, features.settings.mcpClient.revision)
  const tools = await ToolList.read(client)

  async function send(request: Request): Promise<Outcome> {
    if (request.kind === 'content') {
      const [capability] = request.method.split('/')
      return valueAt(capabilities, [capability!])
        ? readContent(client, request)
        : { kind: 'refused', text: `The server has no ${capability}.`, value: null }
    }
    if (request.kind !== 'call') return { kind: 'withheld', text: `an MCP server has no ${request.kind}` }
    if (tools.isWithdrawn(request.skill))
      return { kind: 'withheld', text: 'the server does not list it at present' }
    const outcome = await callTool(client, request, tools.skill(request.skill))
    if (outcome.kind !== 'crashed') await tools.refresh()
    return outcome
  }

  return {
    revision,
    ...identityOf(server),
    skills: tools.skills,
    skill: (name) => tools.skill(name),
    send,
    takeMalformed: () => client.takeMalformed(),
    onSkillsChanged(listener) {
      tools.listener = listener
      if (client.isStateless && valueAt(capabilities, ['tools', 'listChanged']) === true)
        peer.subscribe('subscriptions/listen', {
          notifications: { toolsListChanged: true },
          _meta: statelessMeta,
        })
    },
  }
}
