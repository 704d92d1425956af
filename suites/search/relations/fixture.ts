import type { Exchange } from '../../../harness/core/call.ts'
import type { FindingDraft } from '../../../harness/core/finding.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import type { Agenda } from '../../../harness/search/agenda.ts'
import { lineageOf } from '../../../harness/search/history.ts'
import { marksIn } from '../../../harness/search/marks.ts'
import type { Mutator } from '../../../harness/search/mutator.ts'
import type { Search } from '../../../harness/search/search.ts'
import type { Draft, Entry } from '../../../harness/search/types.ts'
import { tokensOf } from '../../../harness/search/values/harvest.ts'
import type { Suspect } from '../confirm.ts'

/** How a call went, in the run that is being judged: the first one, or that on a fresh state. */
export type Run = (entry: Entry) => Exchange

export const firstRun: Run = ({ skill, args, outcome }) => ({ call: { skill, args }, outcome })

/** The marks that a call brought into the world. */
export function ownMarks(entry: Entry, run: Run): string[] {
  const inherited = marksIn(lineageOf(entry).map((earlier) => run(earlier).call.args))
  return marksIn(run(entry).call.args).filter((mark) => !inherited.includes(mark))
}

/** Where relations are tried: it makes calls that the search found to work, on new records. */
export class Fixture {
  readonly context: SuiteContext
  readonly search: Search
  readonly suspects: Suspect[] = []
  readonly readers: Agenda[]
  readonly writers: Agenda[]
  readonly makers: Agenda[]

  constructor(context: SuiteContext, search: Search) {
    const working = search.agendas.filter(({ best, isGivenUp }) => best && !isGivenUp)
    this.context = context
    this.search = search
    this.readers = working.filter(({ mutator }) => mutator.operation.effect === 'reads')
    this.writers = working.filter(({ mutator, works }) => works && mutator.operation.effect !== 'reads')
    this.makers = this.writers.filter(({ mutator }) => mutator.operation.effect === 'creates')
  }

  /** Whether the skill is ours to check, and no earlier suite has found fault with what it stores or shows. */
  isOpen({ mutator: { skill } }: Agenda): boolean {
    const { skills, earlierFindings } = this.context
    const isBlamed = earlierFindings.some(
      (finding) =>
        finding.skill === skill.name && (finding.suite === 'state' || finding.code === 'argument-ignored'),
    )
    return (
      skills.some(({ name }) => name === skill.name) &&
      !isBlamed &&
      !this.context.instruments.upstreams.isImitated(skill.name)
    )
  }

  async send(draft: Draft): Promise<Entry> {
    const [entry] = await this.search.send([draft])
    entry!.tokens = tokensOf(entry!)
    return entry!
  }

  /** Makes all that the call builds on again. It gives the call as it would be sent now, under new names. */
  async prepare(mutator: Mutator, draft: Draft): Promise<Draft> {
    return mutator.renamed((await this.search.copy(lineageOf(draft))).of(draft))
  }

  async make(mutator: Mutator, draft: Draft): Promise<Entry | undefined> {
    const entry = await this.send(await this.prepare(mutator, draft))
    return succeeded(entry.outcome) ? entry : undefined
  }

  /**
   * Notes a suspect if `judge` finds fault with these calls, which it will judge again on a fresh state. The finding
   * is about `about`, and shows what `judge` returns. One place of a skill is blamed once.
   */
  expect(
    place: string,
    { steps, about }: { steps: readonly Entry[]; about: Entry },
    judge: (run: Run) => Partial<FindingDraft> | false | undefined,
  ): boolean {
    if (this.suspects.some(({ draft }) => draft.skill === about.skill && draft.place === place)) return true
    if (!judge(firstRun)) return false
    const last = [...new Set([...steps.flatMap(lineageOf), ...steps])].sort(
      (one, other) => one.index - other.index,
    )
    this.suspects.push({
      draft: { code: 'listings-disagree', skill: about.skill, place, message: '' },
      last,
      about,
      shows: (results) => judge((entry) => results.at(last.indexOf(entry) - last.length)!) || undefined,
    })
    return true
  }
}
