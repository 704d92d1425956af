import { preview } from '../../harness/evidence/text.ts'
import type { Context } from './codes.ts'
import { skillSpansOf, type ObservedCall } from './collector.ts'
import type { SpanDefect } from './defect.ts'
import { hasFailed } from './outcomes.ts'
import { httpStatusOf, saysWhy } from './spans.ts'

/** What the GenAI conventions require of an `execute_tool` span. */
const genAi = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': '{skill}' }

export function statusDefects(traced: ObservedCall): SpanDefect[] {
  const own = skillSpansOf(traced)
  const erred = own.filter(({ status }) => status === 'error')
  if (!hasFailed(traced)) {
    // A chat app words a refusal, which then looks like any other answer. Under a fault, a fallback may be marked.
    const isSure = !traced.transport.platform && !traced.fault && !traced.adapterFault && !traced.invalid
    if (!isSure || erred.length < own.length) return []
    return [{ code: 'success-traced-as-failure', message: 'its span has an error status' }]
  }
  if (erred.length > 0) {
    if (traced.spans.some((span) => (own.includes(span) || span.status === 'error') && saysWhy(span)))
      return []
    return [{ code: 'failure-unexplained', message: 'its span has an error status and no reason' }]
  }
  // The HTTP conventions leave the status of a server span unset for a 4xx.
  if (own.some((span) => span.kind === 'server' && Math.floor(httpStatusOf(span) / 100) === 4)) return []
  // Some teams hold that bad input is the caller's error, and an answer may only read like a failure.
  const isDoubtful = traced.invalid || (traced.outcome.kind === 'ok' && !traced.fault && !traced.adapterFault)
  const message = `the status of its span is ${own[0]?.status}`
  return [{ code: 'failure-not-traced', severity: isDoubtful ? 'warning' : undefined, message }]
}

export function attributeDefects({ settings }: Context, traced: ObservedCall): SpanDefect[] {
  const configured = settings.tracing.attributes
  const own = skillSpansOf(traced)
  return Object.entries(configured ?? genAi).flatMap(([key, template]): SpanDefect[] => {
    const wanted = template.replaceAll('{skill}', () => traced.call.skill)
    const found = own
      .map(({ attributes, resource }) => attributes[key] ?? resource[key])
      .filter((value) => value != null && value !== '')
    if (found.some((value) => wanted === '*' || String(value) === wanted)) return []
    // A value may come from an argument, which invalid arguments lack.
    if (traced.invalid) return []
    const message =
      found.length > 0
        ? `its span has ${key}=${preview(found[0])}, and not ${preview(wanted)}`
        : `its span has no ${key}`
    return [{ code: 'span-attribute', place: key, severity: configured && 'error', message }]
  })
}
