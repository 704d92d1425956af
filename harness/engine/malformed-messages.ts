import type { Call, Malformation, Outcome } from '../core/call.ts'
import type { FindingDraft } from '../core/finding.ts'
import type { SuiteContext } from '../core/suite.ts'

const code = 'mcp-message-malformed'

const draftOf = ({ skill, place, problem, observed }: Malformation, input?: unknown): FindingDraft => ({
  code,
  skill,
  place,
  cause: place,
  message: problem,
  input,
  observed,
})

/** The messages of an MCP server that broke its revision's schema, in whichever suite they came. */
export class MalformedMessages {
  readonly #seen = new Map<string, FindingDraft>()

  note({ args }: Call, { malformed }: Outcome): void {
    for (const one of malformed ?? []) {
      const key = `${one.skill} ${one.place}`
      if (!this.#seen.has(key)) this.#seen.set(key, draftOf(one, args))
    }
  }

  /** Those that no earlier suite has reported. */
  take({ library, earlierFindings }: SuiteContext): FindingDraft[] {
    const outsideCalls = library.info.mcp?.takeMalformed() ?? []
    const drafts = [...this.#seen.values(), ...outsideCalls.map((one) => draftOf(one))]
    this.#seen.clear()
    return drafts.filter(
      ({ skill, place }) =>
        !earlierFindings.some(
          (known) => known.code === code && known.skill === skill && known.place === place,
        ),
    )
  }
}
