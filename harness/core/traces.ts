import type { JsonObject } from './json.ts'

/** An OpenTelemetry span. Ids are lower-case hex, and times are milliseconds since 1970. */
export interface Span {
  traceId: string
  spanId: string
  /** Empty for the root of a trace. */
  parentSpanId: string
  name: string
  kind: 'internal' | 'server' | 'client' | 'producer' | 'consumer'
  startMs: number
  endMs: number
  status: 'unset' | 'ok' | 'error'
  statusMessage: string
  attributes: JsonObject
  events: { name: string; attributes: JsonObject }[]
  links: { traceId: string; attributes: JsonObject }[]
  /** The attributes of the process that made it. */
  resource: JsonObject
}

export interface SpanListener {
  spans(spans: Span[]): void
  /** An export that is not OTLP, or is too large. */
  unreadable(reason: string): void
}

/** The spans that the library and its apps export. */
export interface Traces {
  /** Returns the function that ends the subscription. Spans that nobody listens for are dropped. */
  subscribe(listener: SpanListener): () => void
}
