import type { Exchange } from '../../../harness/core/call.ts'
import type { FindingDraft } from '../../../harness/core/finding.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import type { Path } from '../../../harness/core/json.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { looksReadOnly } from '../../../harness/inference/effects.ts'
import { nounsOf, parseKey } from '../../../harness/inference/names.ts'
import { namesHistory } from '../../../harness/lexicon/fields.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import type { Agenda } from '../../../harness/search/agenda.ts'
import { takesText } from '../../../harness/search/editor.ts'
import { Copy, lineageOf } from '../../../harness/search/history.ts'
import { marksIn } from '../../../harness/search/marks.ts'
import { follow } from '../../../harness/search/mutations/links.ts'
import type { Search } from '../../../harness/search/search.ts'
import type { Draft, Entry } from '../../../harness/search/types.ts'
import { tokensOf } from '../../../harness/search/values/harvest.ts'
import type { Suspect } from '../confirm.ts'

const maxReaders = 6

/** How a call went, in the run that is being judged: the first one, or that on a fresh state. */
export type Run = (entry: Entry) => Exchange

/** The marks in an answer that the call itself did not send. */
export function shownBy({ call, outcome }: Exchange): string[] {
  const sent = marksIn(call.args)
  return succeeded(outcome) ? marksIn(outcome.text).filter((mark) => !sent.includes(mark)) : []
}

export const firstRun: Run = ({ skill, args, outcome }) => ({ call: { skill, args }, outcome })

/** The marks that a call brought into the world. */
export function ownMarks(entry: Entry, run: Run = firstRun): string[] {
  const inherited = marksIn(lineageOf(entry).map((earlier) => run(earlier).call.args))
  return marksIn(run(entry).call.args).filter((mark) => !inherited.includes(mark))
}

/** Where relations are tried: it makes calls that the search found to work, on new records. */
export class Stage {
  readonly context: SuiteContext
  readonly search: Search
  readonly suspects: Suspect[] = []
  readonly readers: Agenda[]
  readonly writers: Agenda[]

  constructor(context: SuiteContext, search: Search) {
    const working = [...search.agendas.values()].filter(({ best, isGivenUp }) => best && !isGivenUp)
    this.context = context
    this.search = search
    this.readers = working.filter(({ editor }) => looksReadOnly(editor.skill))
    this.writers = working.filter(({ editor, works }) => works && !looksReadOnly(editor.skill))
  }

  /** Whether the skill is ours to check, and no earlier suite has found fault with what it stores or shows. */
  isOpen({ editor: { skill } }: Agenda): boolean {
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
  async prepare(draft: Draft): Promise<Draft> {
    return this.renamed((await this.search.copy(lineageOf(draft))).of(draft))
  }

  /** The call on the same records, with new names for what it makes. */
  renamed(draft: Draft): Draft {
    return new Copy([draft], this.search.ground.newMark).of(draft)
  }

  /** The fields of free text, apart from the one that says which record is meant. */
  contentFields({ editor }: Agenda, { links }: Draft): Field[] {
    const { skill, inputs, ground } = editor
    const fieldAt = (at: Path): Field | undefined =>
      inputs.fields.find(({ path }) => path.join() === at.join())
    const scored = links.flatMap(({ at, token }) => {
      const field = fieldAt(at)
      return field
        ? { field, score: ground.dictionary.score(skill, field, token) + (field.role === 'text' ? 0 : 20) }
        : []
    })
    const [key] = scored.sort((one, other) => other.score - one.score)
    const keys =
      key?.field.role === 'text'
        ? scored
        : scored.filter(({ field }) => field.role !== 'text' || parseKey(field.name).nouns.length > 0)
    return inputs.fields.filter(
      (field) =>
        takesText(field) &&
        field.role === 'text' &&
        !keys.some((one) => one.field === field && (one === key || field.required)),
    )
  }

  async make(draft: Draft): Promise<Entry | undefined> {
    const entry = await this.send(await this.prepare(draft))
    return succeeded(entry.outcome) ? entry : undefined
  }

  /** The reads that might show what `entry` made: by its values, and with no more than they require. */
  readsOf(entry: Entry): Draft[] {
    const nouns = [entry, ...lineageOf(entry)].flatMap(({ skill }) => nounsOf({ name: skill }))
    const isRelated = ({ editor }: Agenda): number =>
      Number(nounsOf(editor.skill).some((noun) => nouns.includes(noun)))
    return this.readers
      .filter(({ editor }) => !namesHistory.test(wordsOf(editor.skill.name).join(' ')))
      .sort((one, other) => isRelated(other) - isRelated(one))
      .slice(0, maxReaders)
      .flatMap(({ editor }) => {
        const bare = editor.fresh()
        const needsNothing = bare && marksIn(bare.args).length === 0
        return [follow(editor, bare, entry) ?? [], needsNothing ? bare : []].flat()
      })
  }

  /** Those of its reads that do show it. */
  async viewsOf(entry: Entry): Promise<Entry[]> {
    const marks = ownMarks(entry)
    const reads = marks.length > 0 ? await this.search.send(this.readsOf(entry)) : []
    return reads.filter((read) => shownBy(firstRun(read)).some((mark) => marks.includes(mark)))
  }

  /**
   * Notes a suspect if `judge` finds fault with these calls, which it will judge again on a fresh state. The finding
   * is about `about`, and shows what `judge` returns.
   */
  expect(
    draft: FindingDraft,
    { steps, about, atOnce }: { steps: readonly Entry[]; about: Entry; atOnce?: readonly Entry[] },
    judge: (run: Run) => Partial<FindingDraft> | false | undefined,
  ): boolean {
    if (!judge(firstRun)) return false
    const last = [...new Set([...steps.flatMap(lineageOf), ...steps])].sort(
      (one, other) => one.index - other.index,
    )
    this.suspects.push({
      draft: { skill: about.skill, ...draft },
      last,
      about,
      atOnce,
      shows: (results) => judge((entry) => results.at(last.indexOf(entry) - last.length)!) || undefined,
    })
    return true
  }
}
