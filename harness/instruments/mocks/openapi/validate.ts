import type { SpecViolation, OutboundRequest } from '../../../core/instruments.ts'
import { type JsonObject, parseJson, placeOf, valueAt } from '../../../core/json.ts'
import { preview } from '../../../evidence/text.ts'
import type { Follow } from '../../../schema/openapi.ts'
import { listOf, namesOf, objectOf, textOf } from '../../../schema/reading/keywords.ts'
import { forEachSubschema } from '../../../schema/reading/walk.ts'
import { compileSchema } from '../../../schema/validator.ts'
import { mediaIn, type Operation } from './operations.ts'

/** A schema of the document that stands alone, as it applies to a request. */
function standalone(schema: unknown, follow: Follow): JsonObject {
  const root = structuredClone(objectOf(schema))
  const names = new Map<string, string>()
  const $defs: JsonObject = {}
  const pending = [root]
  for (const next of pending) {
    forEachSubschema(next, (part) => {
      if (typeof part.$ref === 'string') {
        const { $ref } = part
        if (!names.has($ref)) {
          names.set($ref, `d${names.size}`)
          pending.push(($defs[names.get($ref)!] = structuredClone(follow({ $ref }))))
        }
        part.$ref = `#/$defs/${names.get($ref)}`
      }
      part.required = namesOf(part.required).filter((name) => !valueAt(part.properties, [name, 'readOnly']))
      // Descriptions often list alternatives that overlap, and formats that the service does not insist on.
      if (part.oneOf && !part.anyOf) {
        part.anyOf = part.oneOf
        delete part.oneOf
      }
      for (const keyword of ['format', 'examples', 'discriminator', '$id']) delete part[keyword]
    })
  }
  return { ...root, $defs }
}

/** A path, query, header or form carries only text. These are the values that it may stand for. */
function readings(texts: string[]): unknown[] {
  // Python writes True and False.
  const typed = (text: string): unknown =>
    parseJson(text.replace(/^(True|False)$/, (word) => word.toLowerCase())) ?? text
  const items = texts.flatMap((text) => text.split(/[,| ]/))
  return [typed(texts[0]!), texts[0], texts, texts.map(typed), items, items.map(typed)]
}

/** Checks requests against one operation. Its schemas are compiled when they are first needed. */
export class RequestChecker {
  readonly #follow: Follow
  readonly #parameters: JsonObject[]
  readonly #body: { schema: unknown; required: boolean }
  readonly #validators = new Map<unknown, ReturnType<typeof compileSchema>>()

  constructor({ parameters, definition }: Operation, follow: Follow) {
    this.#follow = follow
    this.#parameters = parameters.filter((one) => ['path', 'query', 'header'].includes(textOf(one.in)))
    // Swagger 2 lists the body as a parameter.
    const body = parameters.find((one) => one.in === 'body') ?? follow(definition.requestBody)
    this.#body = {
      schema: body.schema ?? mediaIn(body.content, follow)?.media.schema,
      required: body.required === true,
    }
  }

  /** The names of its query parameters, and of the properties of its body. */
  get takes(): string[] {
    const body = this.#follow(this.#body.schema)
    const parts = [body, ...listOf(body.allOf).map(this.#follow)]
    return [
      ...this.#parameters.filter((one) => one.in === 'query').map(({ name }) => textOf(name)),
      ...parts.flatMap(({ properties }) => Object.keys(objectOf(properties))),
    ]
  }

  violations(request: OutboundRequest, inPath: Record<string, string>): SpecViolation[] {
    const query = new URL(request.url).searchParams
    const textsOf = (place: unknown, name: string): string[] =>
      place === 'query'
        ? [...query.getAll(name), ...query.getAll(`${name}[]`)]
        : [(place === 'path' ? inPath[name] : request.headers[name.toLowerCase()]) ?? []].flat()
    const found = this.#parameters.flatMap((parameter): SpecViolation[] => {
      const place = `${textOf(parameter.in)}.${textOf(parameter.name)}`
      const texts = textsOf(parameter.in, textOf(parameter.name))
      // Swagger 2 writes the schema on the parameter.
      const schema = parameter.schema ?? parameter
      // An object in a query is sent as its members, so its own name never appears.
      if (this.#follow(schema).type === 'object') return []
      if (texts.length === 0) return parameter.required === true ? [{ place, problem: 'is required' }] : []
      const tried = readings(texts).map((value) => this.#against(schema, value, place))
      return tried.find((one) => one.length === 0) ?? tried[0]!
    })
    return [...found, ...this.#bodyViolations(request)]
  }

  #bodyViolations({ body, headers }: OutboundRequest): SpecViolation[] {
    const { schema, required } = this.#body
    if (body === '') return required ? [{ place: 'body', problem: 'is required' }] : []
    if (schema === undefined || !headers['content-type']?.includes('json')) return []
    const value = parseJson(body)
    return value === undefined
      ? [{ place: 'body', problem: 'must be JSON' }]
      : this.#against(schema, value, 'body')
  }

  #against(schema: unknown, value: unknown, place: string): SpecViolation[] {
    if (!this.#validators.has(schema))
      this.#validators.set(schema, compileSchema(standalone(schema, this.#follow)))
    const validator = this.#validators.get(schema)!
    return (validator.ok ? validator.violations(value) : []).map(({ path, keyword, expected }) => ({
      place: placeOf([place, ...path]),
      problem: problems[keyword] ?? `must meet ${keyword}: ${preview(expected, 120)}`,
      value: valueAt(value, path),
    }))
  }
}

const problems: Record<string, string> = {
  required: 'is required',
  additionalProperties: 'is not accepted',
  anyOf: 'must have one of the allowed forms',
}
