import type { Exhibit } from '../../harness/core/report.ts'

type Event = Extract<Exhibit, { kind: 'timeline' }>['events'][number]

export class Timeline {
  readonly #start = performance.now()
  readonly #events: Event[] = []
  readonly #announce: (label: string) => void

  constructor(announce: (label: string) => void) {
    this.#announce = announce
  }

  get exhibit(): Exhibit {
    return { kind: 'timeline', title: 'The drill', events: this.#events }
  }

  async step<Result>(
    label: string,
    work: () => Promise<Result>,
    wentWell: (result: Result) => boolean = () => true,
  ): Promise<Result> {
    this.#announce(label)
    const start = performance.now()
    const event = { label, startMs: Math.round(start - this.#start), durationMs: 0, ok: false }
    this.#events.push(event)
    const result = await work().finally(() => (event.durationMs = Math.round(performance.now() - start)))
    event.ok = wentWell(result)
    return result
  }
}
