import type { Call, Exchange, Outcome } from '../core/call.ts'
import type { Finding, FindingDraft } from '../core/finding.ts'
import type { SuiteContext } from '../core/suite.ts'
import { templateOf } from '../evidence/text.ts'
import { causeOfCrash } from '../oracle/checks/survival.ts'
import { findRawError } from '../oracle/raw-errors.ts'

const mostTemplates = 5000
const mostPerSkill = 20

/** What an answer's raw error is called, whichever input or wrapping it came with. An outage is the library's to word. */
export function rawErrorKind(text: string): string | undefined {
  const found = findRawError(text)
  if (!found || found.origin === 'system') return undefined
  return found.origin === 'database' || found.origin === 'shell'
    ? found.origin
    : templateOf(found.excerpt.replace(/\(.*|^Unexpected .*|".*/s, ''))
}

function kindOf(outcome: Outcome): string | undefined {
  if (outcome.kind === 'crashed') return outcome.oversized ? undefined : causeOfCrash(outcome.text)
  if (outcome.kind === 'threw')
    return rawErrorKind(outcome.text) ?? rawErrorKind(`${outcome.errorName}: ${outcome.text}`)
  return outcome.kind === 'refused' ? rawErrorKind(outcome.text) : undefined
}

/** Whether a finding already tells of this crash or raw error. */
export function tellsOf(finding: Finding, { code, place, observed = '' }: FindingDraft): boolean {
  if (place && finding.code === code && finding.place === place) return true
  const texts = [finding.observed, finding.message, ...(finding.diff ?? []).map(({ text }) => text)]
  const kind = code === 'crash' ? causeOfCrash : rawErrorKind
  const wanted = kind(observed)
  const start = templateOf(observed).slice(0, 80)
  return texts.some(
    (text) => text && (templateOf(text).includes(start) || (wanted !== undefined && kind(text) === wanted)),
  )
}

/** The crashes and raw errors that a suite has met, whether or not it was looking for them. */
export class Incidents {
  /** Off while a suite breaks the library on purpose, or runs another version of it. */
  isWatching: () => boolean = () => false
  readonly #harmless = new Set<string>()
  readonly #seen = new Map<string, Map<string, Exchange>>()

  note(call: Call, outcome: Outcome): void {
    if (outcome.kind === 'ok' || !this.isWatching()) return
    const { text } = outcome
    if (outcome.kind === 'refused' && this.#harmless.has(text)) return
    const kind = kindOf(outcome)
    if (kind === undefined) {
      if (this.#harmless.size < mostTemplates && text.length < 1000) this.#harmless.add(text)
      return
    }
    const own = this.#seen.get(call.skill) ?? new Map<string, Exchange>()
    if (!own.has(kind) && own.size < mostPerSkill)
      this.#seen.set(call.skill, own.set(kind, { call, outcome }))
  }

  /** The skills that have met one since this was last asked. */
  takeSkills(): string[] {
    const skills = [...this.#seen.keys()]
    this.#seen.clear()
    return skills
  }

  /** Drafts for those that no finding tells of. `own` are the findings of the suite that met them. */
  async takeUnreported(
    context: SuiteContext,
    suite: string,
    own: readonly Finding[],
    deaths: readonly string[],
  ): Promise<FindingDraft[]> {
    const met = context.skills.flatMap(({ name }) => [...(this.#seen.get(name)?.values() ?? [])])
    this.#seen.clear()
    if (!this.isWatching() || met.length + deaths.length === 0) return []
    const { judgeExchange } = await import('../../harness/oracle/checks/draft.ts')
    const severity = context.library.pids().length > 0 || !context.library.info.mcp ? undefined : 'warning'
    const drafts: FindingDraft[] = [
      ...met.flatMap((exchange) => judgeExchange(context, exchange) ?? []),
      ...deaths
        .filter((text) => !met.some(({ outcome }) => causeOfCrash(outcome.text) === causeOfCrash(text)))
        .map((observed) => ({ code: 'crash', message: `The library went down during ${suite}.`, observed })),
    ]
    const isTold = (draft: FindingDraft): boolean =>
      [...context.earlierFindings, ...own].some((finding) => {
        const isSameSkill = finding.skill === draft.skill || finding.skill === undefined
        // A crash hits whichever call is in flight, and a broken store shows in any skill that reads it.
        const mayBlameAnother =
          draft.code === 'crash' || (finding.suite === suite && finding.code !== draft.code)
        return (isSameSkill || mayBlameAnother) && tellsOf(finding, draft)
      })
    return drafts
      .filter((draft) => !isTold(draft))
      .map((draft) => (draft.code === 'crash' && severity ? { ...draft, severity } : draft))
  }
}
