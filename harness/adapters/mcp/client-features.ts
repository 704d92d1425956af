import { statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { ClientBehaviour } from '../../core/call.ts'
import { isObject, mapStrings, valueAt, type JsonObject } from '../../core/json.ts'
import type { Launcher } from '../../core/launcher.ts'
import type { Settings } from '../../core/settings/index.ts'
import { readDeclarations } from '../declarations.ts'

export type ClientSettings = Pick<Settings, 'mcpClient' | 'timeout' | 'startTimeout'>

export const clientCapabilities = { roots: {}, sampling: { tools: {} }, elicitation: { form: {}, url: {} } }

/** Whether a server's command names a folder, as in `server-filesystem ./docs`. */
export function namesFolder(launcher: Launcher, command: readonly string[], cwd = '.'): boolean {
  return command.slice(1).some((word) => {
    try {
      return statSync(resolve(launcher.root, launcher.expand(cwd), launcher.expand(word))).isDirectory()
    } catch {
      return false
    }
  })
}

const passingTools = new WeakMap<Launcher, Set<string>>()

/** The user, the model and the folders that a server may ask a client for. */
export class ClientFeatures {
  /** What the handshake offers. */
  capabilities: JsonObject = clientCapabilities
  readonly settings: ClientSettings
  readonly #launcher: Launcher
  readonly #hasOwnFolders: boolean

  /** A server that `hasOwnFolders` and asks for roots outside any call would put ours in their place. */
  constructor(launcher: Launcher, settings: ClientSettings, hasOwnFolders = false) {
    this.settings = settings
    this.#launcher = launcher
    this.#hasOwnFolders = hasOwnFolders
  }

  /** The names of tools that have come or gone, kept across restarts of the server. */
  get passingTools(): Set<string> {
    if (!passingTools.has(this.#launcher)) passingTools.set(this.#launcher, new Set())
    return passingTools.get(this.#launcher)!
  }

  /** The result for a server's request, if we serve its method. `during` is the call that it belongs to. */
  async answer(method: unknown, params: unknown, during?: ClientBehaviour): Promise<JsonObject | undefined> {
    const given = isObject(params) ? params : {}
    switch (method) {
      case 'ping':
        return {}
      case 'roots/list':
        return { roots: this.#roots(during !== undefined) }
      case 'sampling/createMessage':
        return { role: 'assistant', model: 'skillgate', ...(await this.#sample(given)) }
      case 'elicitation/create':
        return this.#elicit(given, during?.elicitation ?? this.settings.mcpClient.elicitation)
      default:
        return undefined
    }
  }

  #roots(isInCall: boolean): JsonObject[] {
    const { root, expand, scratch } = this.#launcher
    const folders = this.settings.mcpClient.roots ?? (this.#hasOwnFolders && !isInCall ? [] : [scratch])
    return folders
      .map((folder) => this.#launcher.locate(resolve(root, expand(folder))))
      .map((path) => ({ uri: pathToFileURL(path).href, name: basename(path) }))
  }

  async #sample({ tools, toolChoice }: JsonObject): Promise<JsonObject> {
    // A server that wants a structured answer adds a last tool for it, and requires a call.
    const tool: unknown = Array.isArray(tools) && valueAt(toolChoice, ['mode']) === 'required' && tools.at(-1)
    if (!isObject(tool))
      return { content: { type: 'text', text: this.settings.mcpClient.sampling }, stopReason: 'endTurn' }
    const input = await this.#generate(tool.inputSchema)
    return { content: [{ type: 'tool_use', id: 'call_1', name: tool.name, input }], stopReason: 'toolUse' }
  }

  async #elicit({ mode, requestedSchema }: JsonObject, action: string): Promise<JsonObject> {
    if (action !== 'accept') return { action }
    // Nobody opens the page, and a server that was told otherwise would wait for ever.
    if (mode === 'url') return { action: 'cancel' }
    const { properties, required } = isObject(requestedSchema) ? requestedSchema : {}
    const fields = isObject(properties) ? properties : {}
    const generated = await this.#generate({
      type: 'object',
      properties: fields,
      required: Object.keys(fields),
    })
    const answers = mapStrings(this.settings.mcpClient.answers, this.#launcher.expand)
    const content = Object.entries(fields).map(([name, field]) => {
      const { type, default: preset } = isObject(field) ? field : {}
      // A user who accepts ticks the box that confirms, so that the tool goes on to its work.
      const confirms = type === 'boolean' && (preset == null || [required].flat().includes(name))
      return [name, valueAt(answers, [name]) ?? (confirms || (preset ?? generated[name]))]
    })
    return { action, content: Object.fromEntries(content) }
  }

  async #generate(inputSchema: unknown): Promise<JsonObject> {
    const { createInputs } = await import('../../schema/index.ts')
    const [form] = readDeclarations([{ name: 'form', inputSchema, annotations: { readOnlyHint: true } }])
    return createInputs(form!, { seed: 0, scratch: this.#launcher.scratch }).minimal() ?? {}
  }
}
