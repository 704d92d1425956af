export interface Call {
  skill: string
  args: unknown
}

/** How skillgate's MCP client behaves during one call. */
export interface ClientBehaviour {
  /** On a server of both eras, use the stateless revision. */
  stateless?: true
  /** What the user does when the server asks for input. */
  elicitation?: 'accept' | 'decline' | 'cancel'
}

/** A message from an MCP server that breaks the schema of the revision in use. */
export interface Malformation {
  skill?: string
  /** The method and the member, with no indexes. */
  place: string
  problem: string
  observed: string
}

/** Something asked of a library: a call, or one of its adapter's optional members. */
export type Request =
  | ({ kind: 'call'; client?: ClientBehaviour } & Call)
  | { kind: 'parse'; text: string }
  | { kind: 'parseArguments'; text: string; skill: string }
  | { kind: 'bridge'; platform: string; payload: unknown; skill: string }
  | { kind: 'fault'; name: string; on: boolean }
  | { kind: 'reset' }
  | ContentRequest

/** For what an MCP server offers besides tools. */
export interface ContentRequest {
  kind: 'content'
  method: `resources/${'list' | 'templates/list' | 'read'}` | `prompts/${'list' | 'get'}`
  params?: Record<string, unknown>
}

/**
 * How a request ended. `text` is always what a model would read, or our account of why there is none.
 *
 * `value` is the result as data: on MCP the structured content, else the text parsed as JSON, else the
 * text. From a parser or a bridge, what JSON cannot hold is tagged: `{ $bigint: '12' }`, `{ $number: 'NaN' }`.
 */
export type Outcome = Ending & {
  malformed?: Malformation[]
  /** The MCP server asked the user for input on the way. */
  elicited?: true
}

type Ending =
  | {
      kind: 'ok'
      text: string
      value: unknown
      /** The whole MCP result. */
      envelope?: unknown
      /** It has a usual form of a refusal, but the library's `classify` calls it a success. */
      overruled?: true
      /** It is marked as a success, but the classifier knows it for a failure. */
      disguised?: true
      /** Damage that only the library's own process can see. */
      flaw?: { kind: 'unserialisable' | 'not-finite' | 'polluted-prototype'; detail: string }
    }
  /** `rpcCode` is set when the refusal was a JSON-RPC error and not a result. */
  | { kind: 'refused'; text: string; value: unknown; envelope?: unknown; rpcCode?: number }
  | { kind: 'threw'; text: string; errorName: string; stack?: string; rpcCode?: number }
  /** With `oversized`, it was skillgate that ended the library, for an answer past its limit. */
  | { kind: 'crashed'; text: string; oversized?: boolean }
  | { kind: 'timed-out'; text: string }
  /** A safe default kept the call back or cut it short. It proves nothing about the library. */
  | {
      kind: 'withheld'
      text: string
      /** What the library answered after a refused connection or a stand-in's guess. Secrets are not masked in it. */
      unproven?: Outcome
    }

export interface Exchange {
  call: Call
  outcome: Outcome
}
