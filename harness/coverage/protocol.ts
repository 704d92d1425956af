// What skillgate and its coverage preloads tell each other: a line of JSON answers each line that it sends.
import type { Clues, Constant } from '../core/coverage.ts'

export const setupVariable = 'SKILLGATE_COVERAGE'

/** The JSON in that variable. */
export interface Setup {
  port: number
  /** Paths that start with one of these are not the library's. */
  ignored: string[]
  /** Installed packages that count as its own. */
  packages: string[]
  /** The module that a host loads. */
  target?: string
  /** Where instrumented Python is cached. */
  cache: string
}

export type Question =
  | 'take'
  | 'take watching'
  | 'compared'
  | 'stop'
  | 'watch'
  | 'thrown'
  | `describe ${number}`

/** A script that has run since the last `take`. */
export interface ScriptHits {
  id: number
  file: string
  /** With the file, it tells whether an outline that is known fits. */
  version: string
  /** From V8: the start, end and count of each range, outer ones first. */
  ranges?: number[]
  /** From Python: indexes of probes. */
  probes?: number[]
}

/** The answer to `describe`. Python outlines its code itself, since it must parse it anyway. */
export type Description = { source: string; map?: { json: string; file: string } } | { outline: Outline }

export interface Probe {
  line: number
  /** The original file, where a source map names one. */
  file?: string
  /** Tells the function that holds it from the others of its script. */
  routine?: number
  /** On a branch, the index of its decision. */
  decision?: number
  /** It guides the search, but no report counts it. With no decision, it is a way in which two numbers can lie. */
  uncounted?: true
  constants?: Constant[]
}

export interface Outline<Kind extends Probe = Probe> {
  probes: Kind[]
  decisions: (Clues & { line: number; column: number; file?: string })[]
}
