import type { SkillAdapter } from '../../core/adapter.ts'
import type { Request } from '../../core/call.ts'
import { isObject, type JsonObject } from '../../core/json.ts'
import { importModule } from '../../system/modules.ts'
import type { HostDescription, HostTarget } from '../host-protocol.ts'
import { encodeExactly, encodeResult, encodeThrown } from './answers.ts'
import { recognise, type Recognised } from './recognise.ts'

function parserAlone(exports: JsonObject, name: string): Recognised {
  // CommonJS exports that Node cannot see by name hang off `default`.
  const owner = [exports, exports.default as JsonObject | undefined].find(
    (holder) => typeof holder?.[name] === 'function',
  )
  if (!owner)
    throw new Error(
      `It exports no function named "${name}". It exports: ${Object.keys(exports).join(', ') || 'nothing'}.`,
    )
  const parse = (owner[name] as NonNullable<SkillAdapter['parse']>).bind(owner)
  return { adapter: { skills: () => [], call: () => undefined, parse } }
}

/** A module, loaded in the host, that answers requests with the JSON of a `HostAnswer`. */
export class HostedLibrary {
  readonly #adapter: SkillAdapter
  readonly #switchOff = new Map<string, (() => unknown) | undefined>()

  private constructor(adapter: SkillAdapter) {
    this.#adapter = adapter
  }

  static async load({
    file,
    exportName,
  }: HostTarget): Promise<{ library: HostedLibrary; description: HostDescription }> {
    const exports = await importModule(file)
    const { adapter, framework } = exportName ? parserAlone(exports, exportName) : await recognise(exports)
    await adapter.setup?.()
    const namesOf = (members: unknown): string[] => (isObject(members) ? Object.keys(members) : [])
    const description = {
      name: adapter.name,
      version: adapter.version,
      framework,
      mcp: false,
      declarations: await adapter.skills(),
      abilities: {
        call: !exportName,
        parse: typeof adapter.parse === 'function',
        parseArguments: typeof adapter.parseArguments === 'function',
        reset: typeof adapter.reset === 'function',
        bridges: namesOf(adapter.bridges),
        faults: namesOf(adapter.faults),
      },
    }
    return { library: new HostedLibrary(adapter), description }
  }

  async answer(request: Request): Promise<string> {
    try {
      if (request.kind !== 'call') return encodeExactly(await this.#useMember(request))
      const result = await this.#adapter.call(request.skill, request.args)
      return encodeResult(result, this.#adapter.classify && (await this.#adapter.classify(result)))
    } catch (error) {
      return encodeThrown(error)
    }
  }

  async teardown(): Promise<void> {
    await this.#adapter.teardown?.()
  }

  #useMember(request: Exclude<Request, { kind: 'call' }>): unknown {
    switch (request.kind) {
      case 'parse':
        return this.#adapter.parse?.(request.text)
      case 'parseArguments':
        return this.#adapter.parseArguments?.(request.text, request.skill)
      case 'bridge':
        return this.#adapter.bridges?.[request.platform]?.(request.payload as never, request.skill)
      case 'fault':
        return this.#switchFault(request.name, request.on)
      case 'reset':
        return this.#adapter.reset?.()
    }
  }

  async #switchFault(name: string, on: boolean): Promise<void> {
    await this.#switchOff.get(name)?.()
    this.#switchOff.set(name, on ? await this.#adapter.faults?.[name]?.() : undefined)
  }
}
