import type { FindingDraft } from '../../harness/core/finding.ts'
import { clip } from '../../harness/evidence/text.ts'
import type { Code, Context } from './codes.ts'
import type { Collector, ObservedCall } from './collector.ts'
import type { SpanDefect } from './defect.ts'
import { hasFailed } from './outcomes.ts'
import { namesSkill, renderSpans, textsOf } from './spans.ts'

const faultOccasions: Record<string, string> = {
  '503': 'answers 503',
  reset: 'drops the connection',
  'not-json': 'answers with a page that is no JSON',
}

function occasionOf(traced: ObservedCall): string {
  const { fault, adapterFault, invalid, requests } = traced
  if (fault && requests.some(({ faulted }) => faulted)) return `its upstream ${faultOccasions[fault]}`
  if (adapterFault) return `the fault "${adapterFault}" is on`
  if (invalid) return 'its arguments are invalid'
  return hasFailed(traced) ? 'the call fails' : 'the call succeeds'
}

export function evidenceOf(
  context: Context,
  { call, outcome, spans }: ObservedCall,
): Partial<FindingDraft<Code>> {
  return {
    input: call.args,
    observed: `${renderSpans(spans, context.secrets.mask)}\n\nThe answer: ${clip(outcome.text, 300)}`,
    reproduction: { before: context.knowledge.prerequisites(call.args) },
  }
}

/** Reports the defects of calls. An app is blamed only for what a direct call does not show. */
export function defectReporter(context: Context): (traced: ObservedCall, defect: SpanDefect) => void {
  const known = new Set<string>()
  const mine = new Set(context.skills.map(({ name }) => name))
  return (traced, { code, place, severity, message }) => {
    const { call, transport } = traced
    const identity = JSON.stringify([code, call.skill, place, severity])
    if (known.has(identity) || !mine.has(call.skill)) return
    if (!transport.platform) known.add(identity)
    const when = transport.platform ? `On ${transport.platform}, when` : 'When'
    const isOfAnyCall = /^(?:span-attribute|trace-not)/.test(code)
    const opening = isOfAnyCall
      ? `In a call${transport.platform ? ` on ${transport.platform}` : ''}`
      : `${when} ${occasionOf(traced)}`
    context.report({
      code,
      skill: call.skill,
      place: [transport.platform, place].filter(Boolean).join(' ') || undefined,
      severity,
      // Spans are mostly made in one place, for all skills.
      cause: `${transport.name} ${place} ${severity}`,
      message: `${opening}, ${message}.`,
      ...evidenceOf(context, traced),
    })
  }
}

/** Every span that arrived is searched, those of the library's start and of exploring too. */
export function reportSecrets(context: Context, { spans, calls }: Collector): void {
  const { secrets, library } = context
  const owners = new Map(calls.flatMap((traced) => traced.spans.map((span) => [span, traced] as const)))
  const known = new Set<string>()
  for (const span of new Set([...owners.keys(), ...spans.values()])) {
    for (const { part, text } of textsOf(span)) {
      const secret = secrets.find(text)
      const traced = owners.get(span)
      if (!secret || (!traced && known.has(`${secret} ${part}`))) continue
      known.add(`${secret} ${part}`)
      const skill = traced?.call.skill ?? library.skills.find(({ name }) => namesSkill(span, name))?.name
      const at = secrets.mask(text).indexOf('[secret ')
      const excerpt = clip(secrets.mask(text).slice(Math.max(0, at - 80)), 200)
      context.report({
        code: 'secret-in-span',
        // A resource belongs to the process, and stands in every span.
        skill: part.startsWith('resource') ? undefined : skill,
        place: secret,
        cause: `${secret} ${part}`,
        message: `The ${part} of the span "${span.name}" holds the value of ${secret}: ${excerpt}`,
        ...(traced ? evidenceOf(context, traced) : { observed: renderSpans([span], secrets.mask) }),
      })
    }
  }
}
