import { forEachLeaf, placeOf, type JsonObject } from '../../harness/core/json.ts'
import type { Span } from '../../harness/core/traces.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { clip, escapeRegExp } from '../../harness/evidence/text.ts'

const shownSpans = 30
const shownAttributes = 6
const tellingParts = new Set(['gen_ai', 'error', 'exception', 'status_code', 'url'])
const weightOf = (key: string): number => Number(key.split('.').some((part) => tellingParts.has(part)))

/** A client span is about another service, whose route may well share the skill's name. */
export function namesSkill({ name, kind, attributes }: Span, skill: string): boolean {
  if (attributes['gen_ai.tool.name'] !== undefined) return attributes['gen_ai.tool.name'] === skill
  if (kind === 'client') return false
  const asWord = new RegExp(`(?<![A-Za-z\\d_-])${escapeRegExp(skill)}(?![A-Za-z\\d_-])`)
  return asWord.test(name) || Object.values(attributes).includes(skill)
}

export const httpStatusOf = ({ attributes }: Span): number =>
  Number(attributes['http.response.status_code'] ?? attributes['http.status_code'])

/** Whether a span tells what went wrong, in any of the ways that the conventions have. */
export function saysWhy(span: Span): boolean {
  const { statusMessage, attributes, events } = span
  const told = [attributes, ...events.map((event) => event.attributes)].flatMap(Object.entries)
  return (
    statusMessage.trim() !== '' ||
    httpStatusOf(span) >= 400 ||
    told.some(([key, value]) => /^(?:error|exception)\./.test(key) && String(value ?? '').trim() !== '')
  )
}

/** Every text in a span, with the name of the part that holds it. */
export function textsOf(span: Span): { part: string; text: string }[] {
  const texts = [
    { part: 'name', text: span.name },
    { part: 'status', text: span.statusMessage },
    ...span.events.map(({ name }) => ({ part: 'event', text: name })),
  ]
  const add = (holder: string, attributes: JsonObject): void =>
    forEachLeaf(attributes, (leaf, path) =>
      texts.push({ part: `${holder} ${placeOf(path)}`, text: String(leaf) }),
    )
  add('attribute', span.attributes)
  add('resource attribute', span.resource)
  for (const { attributes } of span.events) add('event attribute', attributes)
  for (const { attributes } of span.links) add('link attribute', attributes)
  return texts
}

/** The spans as a tree. Text is masked before it is cut, so that no part of a secret is left. */
export function renderSpans(spans: readonly Span[], mask: (text: string) => string): string {
  if (spans.length === 0) return '(no spans)'
  const ids = new Set(spans.map(({ spanId }) => spanId))
  const children = groupBy(
    spans.toSorted((one, other) => one.startMs - other.startMs),
    ({ parentSpanId }) => (ids.has(parentSpanId) ? parentSpanId : undefined),
  )
  const pairs = (attributes: JsonObject): string[] =>
    Object.entries(attributes)
      .sort(([one], [other]) => weightOf(other) - weightOf(one))
      .map(([key, value], at) =>
        at < shownAttributes ? `${key}=${clip(mask(JSON.stringify(value)), 120)}` : '…',
      )
      .slice(0, shownAttributes + 1)
  const lines: string[] = []
  let shown = 0
  const draw = (span: Span, indent: string): void => {
    if (++shown > shownSpans) return
    const status = [span.status, clip(mask(span.statusMessage), 160)].filter(Boolean).join(': ')
    const orphaned = indent === '' && span.parentSpanId ? `, child of ${span.parentSpanId}` : ''
    const duration = `${Math.round(span.endMs - span.startMs)} ms`
    lines.push(`${indent}${mask(span.name)} (${span.kind}, ${duration}${orphaned}) status ${status}`)
    const events = span.events.map(({ name, attributes }) => ['event', name, ...pairs(attributes)].join(' '))
    for (const detail of [pairs(span.attributes).join(' '), ...events].filter(Boolean))
      lines.push(`${indent}  · ${detail}`)
    for (const child of children.get(span.spanId) ?? []) draw(child, `${indent}  `)
  }
  for (const root of children.get(undefined) ?? []) draw(root, '')
  return [...lines, ...(spans.length > shownSpans ? [`and ${spans.length - shownSpans} more`] : [])].join(
    '\n',
  )
}
