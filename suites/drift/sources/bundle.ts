import { GateError } from '../../../harness/core/errors.ts'
import { type JsonObject, valueAt } from '../../../harness/core/json.ts'
import { listOf } from '../../../harness/schema/reading/keywords.ts'
import { forEachSubschema, stepsOf } from '../../../harness/schema/reading/walk.ts'
import { referenceTo, unrequire } from './surface.ts'

const maxDefinitions = 20_000
const keywords = new Set(
  `$ref type nullable enum const format pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum
   multipleOf items prefixItems additionalItems unevaluatedItems minItems maxItems uniqueItems contains minContains
   maxContains properties patternProperties additionalProperties unevaluatedProperties propertyNames required
   minProperties maxProperties dependencies dependentRequired dependentSchemas allOf anyOf oneOf not if then else
   deprecated readOnly`.split(/\s+/),
)

/** Copies schemas without their prose and examples, and gathers what they refer to. */
export class Bundle {
  readonly #follow: (reference: string) => unknown
  /** The references met so far, by the name of their definition. */
  readonly #references = new Map<string, string>()

  constructor(follow: (reference: string) => unknown) {
    this.#follow = follow
  }

  static of(document: unknown): Bundle {
    return new Bundle((reference) => {
      if (!/^#(\/|$)/.test(reference))
        throw new GateError(
          `It refers to ${reference}. Only pointers within one file are followed, so bundle it first.`,
        )
      const target = valueAt(document, stepsOf(decodeURIComponent(reference)))
      if (target === undefined) throw new GateError(`It refers to ${reference}, which it does not define.`)
      return target
    })
  }

  add(schema: unknown): unknown {
    // Through JSON, so that a part that YAML shares between two places is rewritten once in each.
    const copy: unknown = JSON.parse(JSON.stringify(schema ?? {}))
    forEachSubschema(copy, (part) => {
      strip(part)
      if (typeof part.$ref !== 'string') return
      const name = definitionName(part.$ref)
      if (!this.#references.has(name)) this.#references.set(name, part.$ref)
      Object.assign(part, referenceTo(name))
    })
    return copy
  }

  /** All that the added schemas refer to, however indirectly. */
  definitions(): Record<string, unknown> {
    const definitions: [string, unknown][] = []
    for (const [name, reference] of this.#references) {
      if (this.#references.size > maxDefinitions)
        throw new GateError(`It has more than ${maxDefinitions} definitions.`)
      definitions.push([name, this.add(this.#follow(reference))])
    }
    return Object.fromEntries(definitions)
  }
}

function strip(schema: JsonObject): void {
  unrequire(schema, 'writeOnly')
  for (const keyword of Object.keys(schema)) if (!keywords.has(keyword)) delete schema[keyword]
  // Discord writes an empty list where the values are not published, which is no valid schema.
  for (const keyword of ['enum', 'anyOf', 'oneOf', 'allOf'])
    if (listOf(schema[keyword]).length === 0) delete schema[keyword]
}

/** The same in OpenAPI and in each draft of JSON Schema, and free of what a pointer would have to escape. */
function definitionName(reference: string): string {
  const name = reference.replace(/^#\/?(components\/schemas\/|definitions\/|\$defs\/)?/, '')
  return name.replace(/[^\w.-]/g, (mark) => `_${mark.charCodeAt(0)}`) || '_'
}
