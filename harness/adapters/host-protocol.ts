import type { Outcome } from '../core/call.ts'
import type { Abilities } from '../core/connection.ts'

/*
 * A host is the program in which a module runs. It speaks JSON-RPC, a message a line, on file descriptor 3,
 * which leaves stdout to the library. Requests run concurrently. Its methods are:
 *
 *   load      HostTarget  ->  HostDescription, or an error with the library's own message
 *   send      Request     ->  HostAnswer
 *   bundle    Request[]   ->  HostAnswer[], or null if they are too large for one message
 *   teardown              ->  null
 *
 * When the module is an MCP server object, every other message passes to and from that server unchanged.
 */

export interface HostTarget {
  file: string
  /** Offer this one function as `parse`. */
  exportName?: string
  /** It is a skill package's bridge file. */
  bridgesOnly?: boolean
}

export interface HostDescription {
  name?: string
  version?: string
  framework?: string
  declarations: unknown
  abilities: Abilities
  /** Skills are listed and called by MCP, on the same channel. */
  mcp: boolean
  /** It serves `bundle`. */
  bundles?: boolean
}

export type HostAnswer =
  /** `verdict` is what the library's `classify` said. */
  | {
      kind: 'returned'
      value?: unknown
      verdict?: 'ok' | 'refused' | null
      flaw?: Extract<Outcome, { kind: 'ok' }>['flaw']
    }
  | Extract<Outcome, { kind: 'threw' | 'withheld' }>
