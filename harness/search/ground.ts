import type { RandomSource } from '../schema/random-source.ts'
import type { Entry, Token } from './types.ts'
import type { Dictionary } from './values/dictionary.ts'
import type { Table } from './values/sql.ts'

/** What the mutations of all skills share. */
export interface Ground {
  rng: RandomSource
  dictionary: Dictionary
  scratch: string
  /** `{scratch}` as a value, if it held anything before the first call. */
  workspace?: Token
  newMark(): string
  tables: Map<string, Table>
  /** The sample files that have been placed, with the call that placed each. */
  samples: Map<string, Entry>
}
