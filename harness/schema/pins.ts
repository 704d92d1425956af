import { isDeepStrictEqual } from 'node:util'
import type { ValidInput } from '../core/inputs.ts'
import { isObject, type JsonObject, type Path } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { globMatcher } from '../evidence/globs.ts'

/** The arguments that the config fixes, or leaves out, in every generated call to one skill. */
export class Pins {
  /** The last that fits comes first. */
  readonly #rules: { glob: string; fits(name: string): boolean; value: unknown }[]
  readonly #declared: string[]

  constructor({ name, inputSchema }: Skill, pin: Record<string, JsonObject> = {}) {
    this.#rules = Object.entries(pin)
      .filter(([skills]) => globMatcher([skills])(name))
      .flatMap(([, fields]) =>
        Object.entries(fields).map(([glob, value]) => ({ glob, fits: globMatcher([glob]), value })),
      )
      .reverse()
    const properties = isObject(inputSchema) ? inputSchema.properties : undefined
    this.#declared = isObject(properties) ? Object.keys(properties) : []
  }

  get isEmpty(): boolean {
    return this.#rules.length === 0
  }

  /** Whether the field, or one that holds it, is pinned. */
  covers(path: Path): boolean {
    return !this.isEmpty && path.some((_, at) => this.#ruleAt(path.slice(0, at + 1)))
  }

  /** Arguments that are no object are taken for none, as a lenient library would. */
  apply = <Args>(args: Args): Args => {
    if (this.isEmpty) return args
    const fixed = this.#declared.filter((name) => this.#ruleAt([name])?.value != null)
    if (!isObject(args) && fixed.length === 0) return args
    const blanks = Object.fromEntries(fixed.map((name) => [name, null]))
    return this.#pinned({ ...blanks, ...(isObject(args) ? args : {}) }, []) as Args
  }

  holdIn(args: unknown): boolean {
    return this.isEmpty || isDeepStrictEqual(this.apply(args), args)
  }

  *applyToEach(inputs: Iterable<ValidInput>): Generator<ValidInput> {
    for (const input of inputs)
      if (!this.covers(input.path ?? []))
        yield this.isEmpty ? input : { ...input, args: this.apply(input.args) }
  }

  #pinned(value: unknown, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#pinned(item, path))
    if (!isObject(value)) return value
    const prefix = `${path.join('.')}.`
    const named = this.#rules.flatMap(({ glob }) =>
      glob.startsWith(prefix) && /^[^.*?]+$/.test(glob.slice(prefix.length))
        ? [glob.slice(prefix.length)]
        : [],
    )
    const entries = [...new Set([...Object.keys(value), ...named])].flatMap((name) => {
      const rule = this.#ruleAt([...path, name])
      if (!rule) return [[name, this.#pinned(value[name], [...path, name])]]
      return rule.value === null ? [] : [[name, structuredClone(rule.value)]]
    })
    return Object.fromEntries(entries)
  }

  /** A field is named alone, or by its path with dots and without the indexes of lists. */
  #ruleAt(path: Path): { value: unknown } | undefined {
    const names = path.filter((step) => typeof step === 'string')
    return names.length > 0
      ? this.#rules.find(({ fits }) => fits(names.at(-1)!) || fits(names.join('.')))
      : undefined
  }
}
