import type { Call, Outcome } from '../core/call.ts'
import type { CodePoint, Comparison } from '../core/coverage.ts'
import type { Path } from '../core/json.ts'
import type { SampleFile } from '../core/sequence.ts'
import type { RandomSource } from '../schema/random-source.ts'
import type { Dictionary } from './values/dictionary.ts'
import type { Table } from './values/sql.ts'

/** What the mutations of all skills share. */
export interface MutationContext {
  rng: RandomSource
  dictionary: Dictionary
  scratch: string
  /** The files and folders that `{scratch}` held before the first call. */
  workspace: readonly string[]
  newMark(): string
  /** The value, as the first success that showed it or was given it has it. */
  shown(value: string): Token | undefined
  tables: Map<string, Table>
}

/** A value that the library, its files or an earlier call showed. */
export interface Token {
  value: string | number
  /** The property, label or word before it. */
  key: string
  origin: 'answer' | 'refusal' | 'argument' | 'file' | 'content'
  /** The call that showed it. */
  entry?: Entry
  /** For an argument that was itself taken from somewhere. */
  inherits?: Token
}

/** An argument that is, or holds, a token. */
export interface Link {
  at: Path
  token: Token
}

/** A call that has not been sent. */
export interface Draft extends Call {
  links: readonly Link[]
  /** Earlier calls that it builds on, beside those that its links name. */
  after: readonly Entry[]
  files: readonly SampleFile[]
  /** The place that was changed last. */
  changed?: Path
  /** The code that it ran when it was sent, where that was measured for it alone. */
  points?: readonly CodePoint[]
}

/** A call that has been sent. */
export interface Entry extends Draft {
  index: number
  outcome: Outcome
  tokens: Token[]
  /** Its operation is taken to leave the state as it was. */
  isRead?: boolean
  /** Those that its code made, if it was measured alone and there was reason to ask. */
  comparisons?: readonly Comparison[]
  /** The messages of exceptions, where refusals say too little. */
  thrown?: readonly string[]
  /** See `Move`. */
  isChoice?: boolean
  /** What it was the first to show. An entry with any is in the corpus. */
  covers: string[]
}

/** What to try. The steps of `copy` are made again first, under new names, and `draft` then refers to the copies. */
export interface Move {
  draft: Draft
  copy?: readonly Draft[]
  /** How often to send `draft`, with new names of its own each time. */
  times?: number
  /** The refused call that it is meant to get further than. */
  mends?: Entry
  /** It has one value of a table in the code, so its success is worth keeping. */
  isChoice?: boolean
  /** With this, it is measured before any other move is asked for. */
  onAnswer?(entry: Entry): void
}
