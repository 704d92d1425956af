import type { FindingDraft } from '../../harness/core/finding.ts'
import type { Code, Context } from './codes.ts'

/** What each platform was sent and could not be sent, and where a defect is known already. */
export class Tally {
  readonly #context: Context
  readonly #rows = new Map<string, { compared: number; uncarried: number; reasons: Set<string> }>()
  readonly #faulty = new Set<string>()

  constructor(context: Context) {
    this.#context = context
  }

  compared(way: string, skill: string, count = 1): void {
    this.#row(way).compared += count
    this.#context.count(count, skill)
  }

  uncarried(way: string, reason: string): void {
    const row = this.#row(way)
    row.uncarried++
    row.reasons.add(reason)
  }

  report(platform: string, finding: FindingDraft<Code> & { skill: string }): void {
    if (finding.severity !== 'warning') this.#faulty.add(`${platform} ${finding.skill}`)
    this.#context.report({ place: platform, ...finding })
  }

  /** A defect in a bridge shows on its live platform too, where it must not be reported again. */
  isFaulty(platform: string, skill: string): boolean {
    return this.#faulty.has(`${platform} ${skill}`)
  }

  show(): void {
    if (this.#rows.size === 0) return
    this.#context.show({
      kind: 'table',
      title: 'Calls by platform',
      columns: ['Platform', 'Compared', 'Not sent', 'What it cannot carry'],
      rows: [...this.#rows].map(([way, { compared, uncarried, reasons }]) => [
        way,
        compared,
        uncarried,
        [...reasons].sort().join('; '),
      ]),
    })
  }

  #row(way: string): { compared: number; uncarried: number; reasons: Set<string> } {
    if (!this.#rows.has(way)) this.#rows.set(way, { compared: 0, uncarried: 0, reasons: new Set() })
    return this.#rows.get(way)!
  }
}
