export interface Pace {
  /** How many requests may be in flight. */
  window: number
  /** How many may share a message, where the connection can do that. */
  bundle: number
}

/** Over HTTP each request is a connection, and small servers queue few of those. */
const overHttp: Pace = { window: 16, bundle: 1 }
/** A library that takes a millisecond for a request may be starting a process or a query for each. */
const careful: Pace = { window: 64, bundle: 1 }
const quick: Pace = { window: 256, bundle: 1 }
/** Only here does the cost of a message count, and is a bundle no long wait for its first answer. */
const instant: Pace = { window: 256, bundle: 64 }

/** Decides how hard reads are pipelined, by how long the last ones of the same skills took. */
export class Pacer {
  readonly #lastMs = new Map<string, number>()

  paceFor(subjects: readonly string[], isHttp: boolean): Pace {
    if (isHttp) return overHttp
    const slowestMs = Math.max(...subjects.map((subject) => this.#lastMs.get(subject) ?? Infinity))
    return slowestMs < 0.1 ? instant : slowestMs < 1 ? quick : careful
  }

  note(subjects: readonly string[], msForEach: number): void {
    for (const subject of subjects) this.#lastMs.set(subject, msForEach)
  }
}
