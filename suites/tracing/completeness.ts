import { groupBy } from '../../harness/evidence/groups.ts'
import { skillSpansOf, type Collector, type ObservedCall } from './collector.ts'
import type { SpanDefect } from './defect.ts'
import { wasAnswered } from './outcomes.ts'
import { contextOf } from './propagation.ts'

/** The spans that a call's other spans or requests name as their parent, and that have not arrived. */
function absentParents({ spans }: Collector, traced: ObservedCall): string[] {
  const traces = new Set(traced.spans.map(({ traceId }) => traceId))
  const sent = traced.requests.flatMap((request) => contextOf(request) ?? [])
  const parents = [
    ...traced.spans.map(({ parentSpanId }) => parentSpanId),
    ...sent.filter(({ traceId }) => traces.size === 0 || traces.has(traceId)).map(({ spanId }) => spanId),
  ]
  return [...new Set(parents)].filter((id) => id !== '' && id !== traced.caller?.spanId && !spans.has(id))
}

/** Whether its process ended before anything from this call or a later one was exported. */
function wasCutOff(collector: Collector, traced: ObservedCall): boolean {
  const { calls } = collector
  const later = calls
    .slice(calls.indexOf(traced) + 1)
    .filter(({ transport }) => transport.name === traced.transport.name)
  const survivors = later.filter(({ processes }) => processes === traced.processes)
  const hasEnded =
    traced.processes !== collector.processesBehind(traced.transport) || !survivors.every(wasAnswered)
  return hasEnded && !traced.transport.costly && !survivors.some(({ spans }) => spans.length > 0)
}

export type Completeness = 'complete' | 'cut-off' | SpanDefect

/** Whether each answered call has all its spans, so far. */
export function completenessOf(collector: Collector): Map<ObservedCall, Completeness> {
  const answered = collector.calls.filter(wasAnswered)
  const absent = new Map(answered.map((traced) => [traced, absentParents(collector, traced)]))
  const callsBelow = groupBy([...absent.values()].flat(), (id) => id)
  const judge = (traced: ObservedCall): Completeness => {
    // A parent of several calls is the span of a connection or of the process, which is rightly still open.
    const hasOpenSpan = absent.get(traced)!.some((id) => callsBelow.get(id)!.length === 1)
    if (!hasOpenSpan && skillSpansOf(traced).length > 0) return 'complete'
    if (wasCutOff(collector, traced)) return 'cut-off'
    if (hasOpenSpan)
      return { code: 'span-left-open', message: 'a span that is the parent of others never arrives' }
    // A framework may refuse these before any code of the library's runs.
    const severity = traced.invalid ? 'warning' : undefined
    return { code: 'missing-span', severity, message: 'no span that names the skill arrives' }
  }
  return new Map(answered.map((traced) => [traced, judge(traced)]))
}
