import { createHash } from 'node:crypto'
import type { Finding, FindingDraft } from '../core/finding.ts'
import { mapStrings } from '../core/json.ts'
import type { Exhibit, Gap, SuiteReport } from '../core/report.ts'
import type { Suite } from '../core/suite.ts'
import { clip } from '../evidence/text.ts'
import { allCodes } from './codes.ts'

const observedLength = 2000

/** Stable across runs and seeds. */
export function findingId(suite: string, { code, skill, place }: FindingDraft): string {
  return createHash('sha256')
    .update(JSON.stringify([suite, code, skill ?? '', place ?? '']))
    .digest('hex')
    .slice(0, 10)
}

function isSameTable(one: Exhibit, other: Exhibit): boolean {
  return (
    one.kind === 'table' &&
    other.kind === 'table' &&
    one.title === other.title &&
    one.columns.join() === other.columns.join()
  )
}

/** Collects what one suite reports. */
export class Recorder {
  readonly findings = new Map<string, Finding>()
  readonly #suite: Suite
  readonly #tidy: (text: string) => string
  readonly #started = performance.now()
  readonly #skills = new Map<string, number>()
  readonly #gaps = new Map<string, Gap>()
  readonly #exhibits: Exhibit[] = []
  #cases = 0
  #doubt: string | undefined

  /** `tidy` takes out of a text what must not stand in a report. */
  constructor(suite: Suite, tidy: (text: string) => string) {
    this.#suite = suite
    this.#tidy = tidy
  }

  report = (draft: FindingDraft): void => {
    const info = this.#suite.codes[draft.code] ?? allCodes.find(({ code }) => code === draft.code)
    if (!info)
      throw new Error(
        `The suite ${this.#suite.name} reported the code "${draft.code}", which is not among its codes.`,
      )
    const id = findingId(this.#suite.name, draft)
    const severity = draft.severity ?? info.severity
    const known = this.findings.get(id)
    if (known && (known.severity === 'error' || severity === 'warning')) return
    const { observed, ...tidied } = mapStrings(draft, this.#tidy)
    this.findings.set(id, {
      id,
      suite: this.#suite.name,
      ...tidied,
      severity,
      hint: tidied.hint ?? info.fix,
      observed: observed === undefined ? undefined : clip(observed, observedLength),
    })
  }

  count = (cases: number, skill?: string): void => {
    this.#cases += cases
    if (skill !== undefined) this.#skills.set(skill, cases + (this.#skills.get(skill) ?? 0))
  }

  notChecked = (gap: Gap): void => {
    this.#gaps.set(JSON.stringify(gap), mapStrings(gap, this.#tidy))
  }

  inconclusive = (reason: string): void => {
    this.#doubt ??= this.#tidy(reason)
  }

  show = (exhibit: Exhibit): void => {
    const shown = mapStrings(exhibit, this.#tidy)
    // Workers each show their part of a table.
    const begun = this.#exhibits.find((known) => isSameTable(known, shown))
    if (begun?.kind === 'table' && shown.kind === 'table') begun.rows = [...begun.rows, ...shown.rows]
    else this.#exhibits.push(shown)
  }

  /** The suite's report before its findings are weighed. `mustConclude` makes a doubt an error. */
  finish(mustConclude: boolean, failure?: string): SuiteReport {
    const reason = failure === undefined ? this.#doubt : this.#tidy(failure)
    return {
      name: this.#suite.name,
      status: reason === undefined ? 'passed' : failure !== undefined || mustConclude ? 'errored' : 'skipped',
      reason,
      cases: this.#cases,
      durationMs: Math.round(performance.now() - this.#started),
      skills: Object.fromEntries(this.#skills),
      gaps: [...this.#gaps.values()],
      exhibits: this.#exhibits,
    }
  }

  hasCounted(skill: string): boolean {
    return this.#skills.has(skill)
  }

  hasGap(skill: string): boolean {
    return [...this.#gaps.values()].some((gap) => gap.skill === skill)
  }

  get hasDoubt(): boolean {
    return this.#doubt !== undefined
  }

  get isEmpty(): boolean {
    return this.#cases === 0 && this.findings.size === 0
  }
}
