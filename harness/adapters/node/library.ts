import type { SkillAdapter } from '../../core/adapter.ts'
import type { Request } from '../../core/call.ts'
import { isObject } from '../../core/json.ts'
import { importModule } from '../../system/modules.ts'
import type { HostDescription, HostTarget } from '../host-protocol.ts'
import { encodeExactly, encodeResult, encodeThrown, Refusal, Withheld } from './answers.ts'
import { bridgesAlone, parserAlone, recognise, type Recognised } from './recognise.ts'

async function load({ file, exportName, bridgesOnly }: HostTarget): Promise<Recognised> {
  const exports = await importModule(file).catch(async (error: unknown) => {
    const { describeImportFailure } = await import('./import-failure.ts')
    throw new Error(describeImportFailure(error, file))
  })
  if (exportName) return parserAlone(exports, exportName)
  return bridgesOnly ? bridgesAlone(exports) : recognise(exports, file)
}

/** A module, loaded in the host, that answers requests with the JSON of a `HostAnswer`. */
export class HostedLibrary {
  readonly #adapter: SkillAdapter
  readonly #switchOff = new Map<string, (() => unknown) | undefined>()

  private constructor(adapter: SkillAdapter) {
    this.#adapter = adapter
  }

  static async load(
    target: HostTarget,
  ): Promise<{ library: HostedLibrary; description: HostDescription } & Pick<Recognised, 'server'>> {
    const { adapter, framework, server } = await load(target)
    await adapter.setup?.()
    const namesOf = (members: unknown): string[] =>
      isObject(members) ? Object.keys(members).filter((name) => members[name] != null) : []
    const description = {
      name: adapter.name,
      version: adapter.version,
      framework,
      mcp: server !== undefined,
      bundles: true,
      declarations: await adapter.skills(),
      abilities: {
        call: !target.exportName && !target.bridgesOnly,
        parse: typeof adapter.parse === 'function',
        parseArguments: typeof adapter.parseArguments === 'function',
        reset: typeof adapter.reset === 'function',
        bridges: namesOf(adapter.bridges),
        faults: namesOf(adapter.faults),
      },
    }
    return { library: new HostedLibrary(adapter), description, server }
  }

  async answer(request: Request): Promise<string> {
    try {
      if (request.kind !== 'call') return encodeExactly(await this.#useMember(request))
      const result = await this.#adapter.call(request.skill, request.args)
      if (result instanceof Refusal) return encodeResult(result.content, 'refused')
      if (result instanceof Withheld) return JSON.stringify(result)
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
