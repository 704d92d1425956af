import { setTimeout as sleep } from 'node:timers/promises'
import type { Transport } from '../../harness/cases/transports.ts'
import type { Call, Exchange, Outcome } from '../../harness/core/call.ts'
import type { OutboundRequest, UpstreamFault } from '../../harness/core/instruments.ts'
import type { Span } from '../../harness/core/traces.ts'
import type { Context } from './codes.ts'
import { namesSkill } from './spans.ts'

/** Spans are told apart by when they start, and the Node SDK reads the clock in whole milliseconds. */
const clockSlackMs = 1
const gapMs = 2 * clockSlackMs + 1
const pollMs = 20
const maxSpans = 200_000

export interface Circumstances {
  /** The arguments break the schema. */
  invalid?: boolean
  fault?: UpstreamFault
  /** One of the adapter's own faults was on. */
  adapterFault?: string
  /** The context that the request came with. */
  caller?: { traceId: string; spanId: string }
}

/** A call that was made alone, and what was seen of it. */
export interface ObservedCall extends Exchange, Circumstances {
  transport: Transport
  sentAt: number
  answeredAt: number
  /** The processes behind the transport. When they change, spans that were not yet exported are gone. */
  processes: string
  requests: OutboundRequest[]
  /** They are added as they arrive. */
  spans: Span[]
}

export const skillSpansOf = ({ spans, call }: ObservedCall): Span[] =>
  spans.filter((span) => namesSkill(span, call.skill))

/** Makes calls one at a time, and gives each span that arrives to the call during which it started. */
export class Collector {
  readonly calls: ObservedCall[] = []
  /** Those of no call too, such as the library's start. */
  readonly spans = new Map<string, Span>()
  readonly #context: Context
  readonly #unsubscribe: () => void
  /** They arrived while their call may still have been under way. */
  #unassigned: Span[] = []
  #lastArrival = 0

  constructor(context: Context) {
    this.#context = context
    this.#unsubscribe = context.traces.subscribe({
      spans: (spans) => this.#take(spans),
      unreadable: (reason) => context.inconclusive(`an export of spans could not be read: ${reason}`),
    })
  }

  async trace(
    transport: Transport,
    call: Call,
    circumstances: Circumstances = {},
    send: () => Promise<Outcome> = () => transport.call(call),
  ): Promise<ObservedCall> {
    const { upstreams } = this.#context.instruments
    const { fault } = circumstances
    await sleep(gapMs)
    const sentAt = Date.now()
    const { result: outcome, requests } = await (fault
      ? upstreams.withFault(fault, send)
      : upstreams.record(send))
    const traced: ObservedCall = {
      ...circumstances,
      transport,
      call,
      outcome,
      requests,
      sentAt,
      answeredAt: Date.now(),
      processes: this.processesBehind(transport),
      spans: [],
    }
    if (outcome.kind !== 'withheld') this.calls.push(traced)
    await sleep(gapMs)
    return traced
  }

  processesBehind({ platform }: Transport): string {
    return (platform ? this.#context.platforms : this.#context.library).pids().join()
  }

  /** Waits until `isComplete` and no span has come for a moment, or for `timeoutMs`. */
  async settle(isComplete: () => boolean, timeoutMs: number): Promise<void> {
    const deadline = performance.now() + timeoutMs
    do {
      await sleep(pollMs, undefined, { signal: this.#context.signal })
      this.#assign()
    } while (
      performance.now() < deadline &&
      !(isComplete() && performance.now() - this.#lastArrival > 3 * pollMs)
    )
  }

  close(): void {
    this.#unsubscribe()
  }

  #take(spans: Span[]): void {
    this.#lastArrival = performance.now()
    // An exporter sends a batch again when it misses the acknowledgement.
    for (const span of spans.filter(({ spanId }) => !this.spans.has(spanId))) {
      if (this.spans.size >= maxSpans)
        return this.#context.inconclusive(`more than ${maxSpans.toLocaleString('en-US')} spans arrived`)
      this.spans.set(span.spanId, span)
      this.#unassigned.push(span)
    }
  }

  #assign(): void {
    for (const span of this.#unassigned.splice(0)) {
      const owner = this.calls.findLast(({ sentAt }) => sentAt - clockSlackMs <= span.startMs)
      if (owner && span.startMs < owner.answeredAt + 1 + clockSlackMs) owner.spans.push(span)
    }
  }
}
