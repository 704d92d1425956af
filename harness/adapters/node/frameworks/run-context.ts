import { inspect } from 'node:util'
import type { JsonObject } from '../../../core/json.ts'
import { showsAHole } from '../../../lexicon/runtimes.ts'
import { Refusal, Withheld } from '../answers.ts'

/** What a module gives in place of the application that would run its tools. */
export interface Supplied {
  skillgateContext?: unknown
  /** A person's answer when a tool stops to ask. */
  skillgateResume?: unknown
}

const frameworkFrame =
  /node_modules[\\/](?:@langchain[\\/](?:core|langgraph)|@mastra[\\/]core|@openai[\\/]agents)/
const probes = new Set(['then', 'toJSON'])

const isPlain = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype

export const needsAPerson = new Withheld(
  'it stops to ask a person. Export their answer from the module as `skillgateResume`',
)

/** The context of one call. It notes what the tool looks for there in vain. */
export class RunContext {
  readonly resume: unknown
  readonly #given: unknown
  readonly #missed = new Set<string>()

  constructor({ skillgateContext = {}, skillgateResume }: Supplied) {
    this.#given = skillgateContext
    this.resume = skillgateResume
  }

  /** An instance of a class is passed as it is, since a proxy would hide its private members. */
  get value(): unknown {
    return isPlain(this.#given) ? this.watch(this.#given) : this.#given
  }

  /** For the places in which a framework keeps values by name. */
  get members(): JsonObject {
    return { ...Object(this.#given) }
  }

  watch<Holder extends object>(holder: Holder): Holder {
    const get = (target: Holder, key: string | symbol): unknown => {
      if (typeof key === 'string' && !(key in target) && !probes.has(key)) this.miss(key, get)
      return Reflect.get(target, key)
    }
    return new Proxy(holder, { get })
  }

  /** Notes that `reader` was asked for something absent, unless it was the framework that asked. */
  miss(key: string, reader: Function): void {
    const site = { stack: '' }
    Error.captureStackTrace(site, reader)
    if (!frameworkFrame.test(site.stack.split('\n')[1] ?? '')) this.#missed.add(key)
  }

  /** How the call ends, unless that may come of what it missed. A tool may do well without, as with a default. */
  async settle(call: Promise<unknown>): Promise<unknown> {
    try {
      const result = await call
      if (this.#missed.size === 0) return result
      if (!(result instanceof Refusal) && !showsAHole.test(inspect(result, { depth: 8 }))) return result
    } catch (error) {
      if (this.#missed.size === 0) throw error
    }
    const names = [...this.#missed].slice(0, 5).join(', ')
    return new Withheld(
      `it reads ${names} from the run's context. Export that from the module, in \`skillgateContext\``,
    )
  }
}
