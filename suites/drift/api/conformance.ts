import { placeOf, valueAt } from '../../../harness/core/json.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { compileSchema } from '../../../harness/schema/validator.ts'
import { type RuleViolation, violationsOf } from '../compare/violations.ts'
import { readRule } from '../compare/read.ts'
import type { Rule } from '../compare/rule.ts'

/** Checks values against one schema of an API. ajv is slow to compile so much, and only confirms a failure. */
export class Conformance {
  readonly #schema: unknown
  readonly #rule: Rule

  constructor(schema: unknown) {
    this.#schema = schema
    this.#rule = readRule(schema)
  }

  /** How far a value is from fitting. The wrong type is further than a number out of range. */
  misfit(value: unknown): number {
    return violationsOf(this.#rule, value).reduce((sum, { kind }) => sum + (kind === 'type' ? 3 : 1), 0)
  }

  violations(value: unknown): RuleViolation[] {
    const violations = violationsOf(this.#rule, value)
    if (violations.length === 0) return []
    const validator = compileSchema(this.#schema)
    return validator.ok && validator.isValid(value) ? [] : violations
  }
}

export function describeViolation({ path, kind, demand }: RuleViolation, value: unknown): string {
  const subject = path.length > 0 ? `"${placeOf(path)}"` : 'it'
  if (kind === 'missing') return `${subject} is required and missing`
  if (kind === 'undeclared') return `${subject} is not accepted (${demand})`
  // A header may be a credential.
  const shown = String(path[0]).startsWith('headers.') ? 'wrong' : preview(valueAt(value, path), 40)
  return `${subject} is ${shown} (${demand})`
}
