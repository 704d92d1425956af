import { randomBytes } from 'node:crypto'
import type { Transport } from '../../harness/cases/transports.ts'
import type { Call } from '../../harness/core/call.ts'
import type { OutboundRequest } from '../../harness/core/instruments.ts'
import { splitUrl } from '../../harness/http/requests.ts'
import { patienceFor } from '../../harness/platforms/patience.ts'
import { runningPlatforms } from '../../harness/platforms/running.ts'
import { outcomeOfResponse, WebDriver } from '../../harness/platforms/web/driver.ts'
import type { Context } from './codes.ts'
import { skillSpansOf, type Collector, type ObservedCall } from './collector.ts'
import type { SpanDefect } from './defect.ts'

/** The W3C trace context that a request carries. */
export function contextOf({ headers }: OutboundRequest): { traceId: string; spanId: string } | undefined {
  const [, traceId, spanId] = /^[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-/.exec(headers.traceparent ?? '') ?? []
  return traceId && spanId ? { traceId, spanId } : undefined
}

/** Sends a call to the web app as a traced service would. */
export async function traceWebRequest(
  context: Context,
  collector: Collector,
  transport: Transport,
  call: Call,
): Promise<ObservedCall> {
  const web = (await runningPlatforms(context.platforms)).find(({ name }) => name === transport.name)
  const driver = web?.driver
  if (!web || !(driver instanceof WebDriver) || web.withholds(call)) return collector.trace(transport, call)
  const caller = { traceId: randomBytes(16).toString('hex'), spanId: randomBytes(8).toString('hex') }
  const send = async (body: unknown, skill: string): Promise<Pick<ObservedCall, 'outcome'>> => {
    const request = driver.requestFor(body, skill)
    const headers = { ...request.headers, traceparent: `00-${caller.traceId}-${caller.spanId}-01` }
    const timeoutMs = patienceFor(context.library, context.settings, call)
    return { outcome: outcomeOfResponse(await driver.send({ ...request, headers }, timeoutMs)) }
  }
  return collector.trace(transport, call, { caller }, async () => (await web.played(call, send)).outcome)
}

/** A public endpoint may link to the caller's trace in place of joining it, so a link counts. */
function notContinued(traced: ObservedCall): SpanDefect[] {
  const { caller, spans } = traced
  if (!caller) return []
  const linked = spans.filter(({ links }) => links.some(({ traceId }) => traceId === caller.traceId))
  const traces = new Set([caller, ...linked].map(({ traceId }) => traceId))
  if (skillSpansOf(traced).every(({ traceId }) => traces.has(traceId))) return []
  const message = "the request came with a traceparent, and the skill's span is in another trace"
  return [{ code: 'trace-not-continued', message }]
}

function notPropagated({ calls }: Collector, { call, requests, spans }: ObservedCall): SpanDefect[] {
  // A request of some work in the background may fall within one call, but hardly within two.
  const direct = calls.filter((other) => !other.transport.platform && other.call.skill === call.skill)
  const isOfSkill = (request: OutboundRequest): boolean =>
    direct.filter((other) =>
      other.requests.some((made) => splitUrl(made.url).origin === splitUrl(request.url).origin),
    ).length > 1
  const traces = new Set<string | undefined>(spans.map(({ traceId }) => traceId))
  const bare = requests.find((request) => !traces.has(contextOf(request)?.traceId) && isOfSkill(request))
  if (!bare) return []
  const message = `${bare.method} ${bare.url.split('?')[0]} has no traceparent of the call's trace`
  return [{ code: 'trace-not-propagated', message }]
}

export function propagationDefects(collector: Collector, traced: ObservedCall): SpanDefect[] {
  return [...notContinued(traced), ...(traced.fault ? [] : notPropagated(collector, traced))]
}
