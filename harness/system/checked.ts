import { z } from 'zod'
import { GateError } from '../core/errors.ts'
import { forEachLeaf, valueAt, type Path } from '../core/json.ts'
import { didYouMean } from '../evidence/did-you-mean.ts'
import { preview } from '../evidence/text.ts'

type Issue = z.core.$ZodIssue

const mostLines = 10

/** Every property name anywhere in the schema. */
function keysOf(schema: z.ZodType): string[] {
  const keys = new Set<string>()
  forEachLeaf(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), (_, path) => {
    path.forEach((step, at) => path[at - 1] === 'properties' && keys.add(String(step)))
  })
  return [...keys]
}

/** Of a union's alternatives, the user most likely meant the one of the right type with the fewest faults. */
function flatten(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue]
  const isWrongKind = (issues: Issue[]): boolean =>
    issues.every(
      ({ code, path }) => path.length === 0 && (code === 'invalid_type' || code === 'invalid_union'),
    )
  const alternatives = issue.errors.map((issues) => issues.flatMap(flatten))
  // A fault inside an object says more than that the object is none of some words.
  const cost = (issues: Issue[]): number =>
    issues.some(({ code, path }) => path.length === 0 && code === 'invalid_value')
      ? Number.MAX_VALUE
      : issues.length
  const [meant] = alternatives.filter((issues) => !isWrongKind(issues)).sort((a, b) => cost(a) - cost(b))
  if (meant) return meant.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] }))
  const kinds = new Set(
    alternatives.flat().flatMap((inner) => (inner.code === 'invalid_type' ? [inner.expected] : [])),
  )
  return [kinds.size > 0 ? { ...issue, message: `expected ${[...kinds].join(' or ')}` } : issue]
}

function pathsOf(issue: Issue): Path[] {
  const path = issue.path as Path
  return issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...path, key]) : [path]
}

function describe(issue: Issue, data: unknown, schema: z.ZodType): string[] {
  if (issue.code === 'unrecognized_keys') {
    const known = keysOf(schema)
    return issue.keys.map((key) => {
      const others = known.filter((name) => name !== key)
      return `"${z.core.toDotPath([...issue.path, key])}" is not a known key.${didYouMean(key, others)}`
    })
  }
  const where = issue.path.length > 0 ? `"${z.core.toDotPath(issue.path)}"` : 'The whole of it'
  const value = valueAt(data, issue.path as Path)
  if (value === undefined && issue.code !== 'custom') return [`${where} is missing.`]
  // A value under these keys may be a secret.
  const shown = ['env', 'headers'].includes(String(issue.path[0])) ? 'wrong' : preview(value)
  return [`${where} is ${shown}: ${issue.message.replace(/^Invalid (?:input|option): /, '')}`]
}

/**
 * The data as the schema reads it, or a `GateError` that lists what is wrong with `what`. For data from several
 * sources, `what` can choose by the paths of the faults.
 */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  data: unknown,
  what: string | ((faults: Path[]) => string),
): z.output<Schema> {
  const result = schema.safeParse(data)
  if (result.success) return result.data
  const issues = result.error.issues.flatMap(flatten)
  const source = typeof what === 'string' ? what : what(issues.flatMap(pathsOf))
  const lines = issues.flatMap((issue) => describe(issue, data, schema)).slice(0, mostLines)
  throw new GateError([`${source} is not valid:`, ...lines].join('\n  '))
}
