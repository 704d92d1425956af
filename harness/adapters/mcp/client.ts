import type { ClientBehaviour, Malformation } from '../../core/call.ts'
import { valueAt, type JsonObject } from '../../core/json.ts'
import { isTooDeep, tooDeepAnswer } from '../limits.ts'
import type { Reply, RpcPeer } from '../rpc.ts'
import { clientCapabilities, type ClientFeatures } from './client-features.ts'
import { malformationsOfParams } from './malformations.ts'
import { lastStatefulRevision, statelessRevision } from '../../core/mcp.ts'

const keptMalformations = 1000

export const clientInfo = { name: 'skillgate', version: '1' }

/** What every request carries from the stateless revision on. */
export const statelessMeta = {
  'io.modelcontextprotocol/protocolVersion': statelessRevision,
  'io.modelcontextprotocol/clientCapabilities': {
    ...clientCapabilities,
    extensions: { 'io.modelcontextprotocol/tasks': {} },
  },
  'io.modelcontextprotocol/clientInfo': clientInfo,
}

/** A call in flight, with what has been seen on its way. */
export interface OpenCall {
  skill: string
  behaviour: ClientBehaviour
  malformed: Malformation[]
  elicited?: true
  /** The page that the server wanted the user to open. */
  page?: string
}

/** One conversation with an MCP server: our requests in the revision agreed on, and the answers to its own. */
export class McpClient {
  /** The revision whose schema holds. */
  revision: string = lastStatefulRevision
  readonly peer: RpcPeer
  readonly features: ClientFeatures
  readonly openCalls = new Set<OpenCall>()
  /** The server has said that its list of tools has changed. */
  isListStale = false
  /** Gives each call a progress token of its own. */
  callCount = 0
  /** By tool, how many of its tasks in a row were given up on. */
  readonly overdueTasks = new Map<string, number>()
  readonly #malformed = new Map<string, Malformation>()

  constructor(peer: RpcPeer, features: ClientFeatures) {
    this.peer = peer
    this.features = features
    peer.serve = ({ method, params }) => this.serve(String(method), params, this.#askingCalls())
  }

  get isStateless(): boolean {
    return this.revision === statelessRevision
  }

  async request(method: string, params: JsonObject = {}): Promise<Reply> {
    const reply = await this.peer.request(
      method,
      this.isStateless ? { ...params, _meta: { ...statelessMeta, ...(params._meta as object) } } : params,
    )
    return isTooDeep(reply) ? tooDeepAnswer : reply
  }

  /** Takes in a request or notification of the server's, which belongs to `calls`, and gives a request's result. */
  async serve(method: string, params: unknown, calls: OpenCall[]): Promise<JsonObject | undefined> {
    if (isTooDeep(params)) return undefined
    if (method === 'notifications/tools/list_changed') this.isListStale = true
    const malformed = malformationsOfParams(this.revision, method, params)
    // A notification may come at any time, but a request is made for a call.
    const [first] = method.startsWith('notifications/') ? [] : calls
    if (first && calls.length === 1) first.malformed.push(...malformed)
    else this.note(malformed.map((one) => ({ ...one, skill: first?.skill })))
    if (method === 'elicitation/create') {
      for (const call of calls) {
        call.elicited = true
        if (valueAt(params, ['mode']) === 'url') call.page = String(valueAt(params, ['url']))
      }
    }
    return this.features.answer(
      method,
      params,
      calls[0]?.behaviour ?? (this.openCalls.size > 0 ? {} : undefined),
    )
  }

  /** Keeps malformed messages that belong to no call. */
  note(malformations: readonly Malformation[]): void {
    for (const one of malformations)
      if (this.#malformed.size < keptMalformations) this.#malformed.set(`${one.skill} ${one.place}`, one)
  }

  takeMalformed(): Malformation[] {
    const taken = [...this.#malformed.values()]
    this.#malformed.clear()
    return taken
  }

  /** A server's request does not name the call that it serves, so that is known only while one skill is called. */
  #askingCalls(): OpenCall[] {
    const calls = [...this.openCalls]
    return calls.every(({ skill }) => skill === calls[0]?.skill) ? calls : []
  }
}
