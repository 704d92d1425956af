import type { Outcome } from '../../core/call.ts'
import { isObject, placeOf } from '../../core/json.ts'
import { preview } from '../../evidence/text.ts'
import { caughtByServer } from '../../lexicon/runtimes.ts'
import { compileSchema } from '../../schema/validator.ts'
import type { Check } from './types.ts'

/** What the schema may be about: MCP's structured content, or else the result with or without its envelope. */
function readings({ value, envelope }: Extract<Outcome, { kind: 'ok' }>): unknown[] {
  if (isObject(envelope)) return envelope.structuredContent === undefined ? [] : [envelope.structuredContent]
  const isWrapped = isObject(value) && ('status' in value || 'ok' in value || 'success' in value)
  return isWrapped ? [value.data ?? value.result ?? value, value] : [value]
}

export const outputSchema: Check = ({ violation }, outcome, { skill }) => {
  if (skill.outputSchema === undefined || violation) return undefined
  const failure = { code: 'output-schema-broken', signature: '', place: '' } as const
  if (outcome.kind !== 'ok')
    return caughtByServer.test(outcome.text)
      ? { ...failure, what: 'made a result that breaks its output schema' }
      : undefined
  const validator = compileSchema(skill.outputSchema)
  const values = readings(outcome)
  if (!validator.ok || values.some((value) => validator.isValid(value))) return undefined
  if (values.length === 0)
    return { ...failure, what: 'returned no structuredContent, though it declares an output schema' }
  const violations = validator.violations(values[0])
  const fault = violations.find(({ keyword }) => keyword !== 'format') ?? violations[0]
  if (!fault) return undefined
  const place = placeOf(fault.path)
  const rule =
    fault.keyword === 'required' ? 'is missing' : `breaks ${fault.keyword}: ${preview(fault.expected)}`
  // Not every client checks formats.
  const severity = fault.keyword === 'format' ? 'warning' : undefined
  return {
    ...failure,
    signature: place,
    place,
    severity,
    what: `returned a result in which ${place || 'the whole'} ${rule}`,
  }
}
