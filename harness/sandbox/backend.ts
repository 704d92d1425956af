import type { Spawn } from '../system/child.ts'
import type { Boundary } from './boundary.ts'
import type { FileWatch } from './effects.ts'
import type { Layout } from './layout.ts'
import type { Mirror } from './mirror.ts'
import type { Refusal } from './refusals.ts'

/** One system's way to contain processes. */
export interface Backend {
  /** What is in force, for `doctor`. */
  description: string
  /** The copy from which processes run, where the system cannot show them one at the real paths. */
  mirror?: Mirror
  spawn: Spawn
  files?: FileWatch
  /** Whether what listens on this port is contained. */
  owns(port: number): boolean
  /** Whether a contained process has listened on a socket, where that can be seen. */
  hasListened?(): boolean
  /** A way out that is open and cannot be closed. */
  heldSocket?(): string | undefined
  /** Set where a process keeps the rules that it was started with, and its refusals show only in what it says. */
  refusalIn?(text: string): Refusal | undefined
  /** The library has started, so the caches of package managers stop being real. */
  settle?(): Promise<void>
  /** Throws every change away. No command may be running. */
  renew(): Promise<void>
  touchCanaries(file: string, port: number): Promise<void>
  close(): Promise<void>
}

export type OpenBackend = (layout: Layout, boundary: Boundary) => Promise<Backend>
