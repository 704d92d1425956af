import { appendFileSync } from 'node:fs'

/** Counts calls where they arrive, so that every client is timed alike: from its first call to its last. */
export class CallLog {
  #calls = 0
  #first = 0
  #last = 0

  constructor(file = process.argv[2]) {
    if (!file) return
    // A client may kill its server without warning.
    const save = (): void =>
      appendFileSync(file, `${JSON.stringify({ calls: this.#calls, ms: this.#last - this.#first })}\n`)
    setInterval(save, 100).unref()
    process.on('exit', save).on('SIGTERM', () => process.exit())
  }

  note(): void {
    this.#last = performance.now()
    if (this.#calls++ === 0) this.#first = this.#last
  }
}
