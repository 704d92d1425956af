import type { Outcome } from '../core/call.ts'
import type { Sequence } from '../core/sequence.ts'
import type { SuiteContext } from '../core/suite.ts'
import { sequenceFrom } from './history.ts'
import { Search, type SearchOptions } from './search.ts'

export interface Corpus {
  /** Each makes what it refers to, and its last step was the first to show what it `covers`. */
  sequences: { sequence: Sequence; covers: string[]; outcome: Outcome }[]
}

/** Finds sequences that run as much as can be of the code of `context.skills`. It leaves the state changed. */
export async function searchLibrary(context: SuiteContext, options: SearchOptions = {}): Promise<Corpus> {
  const search = new Search(context, options)
  await search.run()
  const { history } = search
  const wanted = new Set(context.skills.map(({ name }) => name))
  const found = history.entries.filter(({ skill, covers }) => covers.length > 0 && wanted.has(skill))
  return {
    sequences: found.map((entry) => ({
      sequence: sequenceFrom(history.leadingTo(entry)),
      covers: entry.covers,
      outcome: entry.outcome,
    })),
  }
}
