type MaybeAsync<Value> = Value | Promise<Value>

export interface ParsedCall {
  name: string
  arguments: unknown
}

/** What a module gives skillgate as its default export. Only `skills` and `call` are required. */
export interface SkillAdapter {
  name?: string
  /** A rise of its major lets `drift` accept breaking changes. */
  version?: string
  /**
   * Declarations in OpenAI's, Anthropic's, MCP's or the bare `{ name, description, parameters }` shape. Any may
   * carry MCP's `annotations`, `timeoutMs` and `disabled`.
   */
  skills(): MaybeAsync<readonly object[]>
  /** The direct call, the library's validation included. */
  call(name: string, args: unknown): unknown
  /** Model text to a call. It refuses by throwing, or by returning `{ error }`. */
  parse?(text: string): MaybeAsync<ParsedCall | ParsedCall[] | { error: unknown }>
  /** The `arguments` string alone. */
  parseArguments?(text: string, skill: string): unknown
  /** A platform's payload to arguments. */
  bridges?: Record<string, (payload: never, skill: string) => unknown>
  /** Each switches a failure on, and returns what switches it off. */
  faults?: Record<string, () => MaybeAsync<() => unknown>>
  classify?(result: unknown): MaybeAsync<'ok' | 'refused'>
  /** Forgets what was written, so that a write can be repeated. */
  reset?(): unknown
  setup?(): unknown
  teardown?(): unknown
}
