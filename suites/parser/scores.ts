import type { Exhibit } from '../../harness/core/report.ts'
import { isFailure, type Grade } from './judge.ts'
import { kinds } from './kinds/index.ts'
import type { Kind } from './kinds/kind.ts'
import type { Step } from './samples.ts'

interface Score {
  right: number
  missed: number
  wrong: number
  rightVariants: Set<number>
}

const casesOf = ({ right, missed, wrong }: Score): number => right + missed + wrong
/** The kinds that need attention come first. */
const rankOf = ({ missed, wrong }: Score): number => (wrong > 0 ? 0 : missed > 0 ? 1 : 2)
const byId = new Intl.Collator('en', { numeric: true })

/** How a parser did on each kind, tried alone. */
export class Scores {
  readonly #byKind = new Map<Kind, Score>()

  add({ kind, variant }: Step, grade: Grade): void {
    const score = this.#byKind.get(kind) ?? { right: 0, missed: 0, wrong: 0, rightVariants: new Set() }
    if (grade === 'right') score.rightVariants.add(variant)
    score[isFailure(grade) ? 'wrong' : grade === 'missed' ? 'missed' : 'right']++
    this.#byKind.set(kind, score)
  }

  /** The kinds that were tried and never failed. Only these are combined, so that a failure has one cause. */
  passed(): Kind[] {
    return kinds.filter((kind) => this.#byKind.get(kind)?.wrong === 0)
  }

  /** The ways of applying the kind that the parser got right. */
  mastered(kind: Kind): Step[] {
    return Array.from(this.#byKind.get(kind)?.rightVariants ?? [], (variant) => ({ kind, variant }))
  }

  untried(): Kind[] {
    return kinds.filter((kind) => !this.#byKind.has(kind))
  }

  /** From 0 to 1. Every kind weighs the same, however many texts it has. */
  recoveryRate(): number | undefined {
    const rates = [...this.#byKind]
      .filter(([kind]) => kind.verdict === 'recover' && !kind.warning)
      .map(([, score]) => score.right / casesOf(score))
    return rates.length > 0 ? rates.reduce((sum, rate) => sum + rate) / rates.length : undefined
  }

  table(title: string): Exhibit {
    const rows = [...this.#byKind]
      .sort(
        ([one, first], [other, second]) => rankOf(first) - rankOf(second) || byId.compare(one.id, other.id),
      )
      .map(([{ title, verdict }, score]) => [title, verdict, score.right, score.missed, score.wrong])
    return { kind: 'table', title, columns: ['Kind', 'Must', 'Right', 'Missed', 'Wrong'], rows }
  }
}
