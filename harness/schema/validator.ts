import type { Ajv, ErrorObject, ValidateFunction } from 'ajv'
import { messageOf } from '../core/errors.ts'
import type { Violation } from '../core/inputs.ts'
import { isObject, type Path, type Schema } from '../core/json.ts'
import { preview } from '../evidence/text.ts'
import { ajvSchemaId } from '../lexicon/runtimes.ts'
import { createAjv, metaSchemaFault } from './reading/ajv.ts'
import { type Dialect, dialectOf, modernise } from './reading/dialect.ts'
import { listOf } from './reading/keywords.ts'
import { checkReferences, checkSize, PastLimit } from './reading/limits.ts'
import { PatternTimeout } from './reading/patterns.ts'
import { settleDynamicReferences } from './reading/references.ts'
import { createResolver, type Resolver } from './reading/resolver.ts'
import { violationsOf } from './reading/violations.ts'
import { forEachSubschema, pointerTo } from './reading/walk.ts'

/** Each costs milliseconds, and a schema that causes so many is at fault itself, not the values. */
const overflowsAllowed = 16

export interface Validator {
  ok: true
  /** The schema as it is read: a copy with `nullable` and draft-04 bounds rewritten. */
  root: Schema
  resolver: Resolver
  /** Every keyword that occurs anywhere in it. */
  keywords: ReadonlySet<string>
  /** Whether no constraint is known to be broken. */
  isValid(value: unknown): boolean
  /** Against `root` or a subschema of it. */
  violations(value: unknown, subschema?: unknown): Violation[]
  /** `undecided` when a pattern or a cycle of references does not end. */
  judge(value: unknown, subschema?: unknown): 'valid' | 'invalid' | 'undecided'
}

export interface Uncompiled {
  ok: false
  /** `limit` is a schema too large to read, which may well be valid. */
  cause: 'invalid' | 'limit'
  reason: string
}

const compiled = new Map<string, Validator | Uncompiled>()
const sharedAjvs: Partial<Record<Dialect, Ajv>> = {}

/** Compiles a draft-07 or 2020-12 schema, once for each text. Unknown keywords and formats are ignored. */
export function compileSchema(schema: unknown): Validator | Uncompiled {
  if (!isObject(schema) && typeof schema !== 'boolean')
    return {
      ok: false,
      cause: 'invalid',
      reason: `a schema must be an object, but this is ${preview(schema)}`,
    }
  let text: string | undefined
  let result: Validator | Uncompiled
  try {
    text = JSON.stringify(schema)
    result = compiled.get(text) ?? compile(text)
  } catch (error) {
    result = toRefusal(error)
  }
  if (text !== undefined) compiled.set(text, result)
  return result
}

function toRefusal(error: unknown): Uncompiled {
  if (error instanceof RangeError)
    return { ok: false, cause: 'limit', reason: 'the schema or its references nest too deeply to compile' }
  const reason = messageOf(error).replace(ajvSchemaId, '')
  return { ok: false, cause: error instanceof PastLimit ? 'limit' : 'invalid', reason }
}

function compile(text: string): Validator | Uncompiled {
  const root = JSON.parse(text) as Schema
  checkSize(root)
  const locations = new Map<unknown, Path>()
  const keywords = new Set<string>()
  const dialect = dialectOf(root)
  forEachSubschema(root, (schema, location) => {
    modernise(schema)
    locations.set(schema, location)
    for (const keyword of Object.keys(schema)) keywords.add(keyword)
  })
  const fault = metaSchemaFault(root, dialect)
  if (fault) return { ok: false, cause: 'invalid', reason: fault }
  if (keywords.has('$dynamicRef')) settleDynamicReferences(root)
  const resolver = createResolver(root)
  if (keywords.has('$ref')) checkReferences(root, resolver)

  // An `$id` is global to an instance of ajv, and two skills may use the same one.
  const ajv = text.includes('"$id"') ? createAjv(dialect) : (sharedAjvs[dialect] ??= createAjv(dialect))
  const key = `schema-${compiled.size}`
  const validators = new Map<unknown, ValidateFunction | undefined>([
    [root, ajv.addSchema(root, key).getSchema(key)],
  ])

  function errors(schema: unknown, value: unknown): ErrorObject[] {
    if (!validators.has(schema)) {
      const location = locations.get(schema)
      const fragment = location && pointerTo(location).split('/').map(encodeURIComponent).join('/')
      if (typeof schema === 'boolean') validators.set(schema, ajv.compile(schema))
      else validators.set(schema, fragment ? ajv.getSchema(`${key}#${fragment}`) : undefined)
    }
    const validate = validators.get(schema)
    // What the resolver put together is no part of the document, but its parts are.
    if (!validate) return isObject(schema) ? listOf(schema.allOf).flatMap((part) => errors(part, value)) : []
    return validate(value) ? [] : validate.errors!
  }

  let overflows = 0
  function unlessEndless<const Result>(work: () => Result, otherwise: Result): Result {
    try {
      return overflows < overflowsAllowed ? work() : otherwise
    } catch (error) {
      if (error instanceof RangeError) overflows++
      else if (!(error instanceof PatternTimeout)) throw error
      return otherwise
    }
  }

  const judge: Validator['judge'] = (value, schema = root) =>
    unlessEndless(() => (errors(schema, value).length === 0 ? 'valid' : 'invalid'), 'undecided')
  return {
    ok: true,
    root,
    resolver,
    keywords,
    judge,
    isValid: (value) => judge(value) !== 'invalid',
    violations: (value, schema = root) =>
      unlessEndless(() => violationsOf({ resolver, errors }, schema, value), []),
  }
}
