import { z } from 'zod'
import { GateError } from '../core/errors.ts'
import { forEachLeaf, valueAt, type Path } from '../core/json.ts'
import { didYouMean } from '../evidence/did-you-mean.ts'
import { preview } from '../evidence/text.ts'

type Issue = z.core.$ZodIssue

const mostLines = 10
const mostKeysListed = 8

/** Every key that the schema knows, as the names that lead to it. `*` stands for any name in a record. */
function keysOf(schema: z.ZodType): string[][] {
  const keys = new Map<string, string[]>()
  forEachLeaf(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), (_, path) => {
    const names: string[] = []
    for (const [at, step] of path.entries()) {
      if (step === 'additionalProperties') names.push('*')
      if (path[at - 1] !== 'properties') continue
      names.push(String(step))
      keys.set(names.join('.'), [...names])
    }
  })
  return [...keys.values()]
}

/** A key that is spelt nearly so, or the few keys of its object, or the key of that name in another place. */
function adviceOn(key: string, path: Path, known: readonly string[][]): string {
  const parents = path.filter((step) => typeof step === 'string')
  const isSibling = (names: string[]): boolean =>
    names.length === parents.length + 1 &&
    parents.every((name, at) => names[at] === name || names[at] === '*')
  const siblings = known
    .filter(isSibling)
    .flatMap((names) => names.slice(-1))
    .filter((name) => name !== key)
  const nearMiss = didYouMean(key, siblings)
  if (nearMiss) return nearMiss
  if (siblings.length > 0 && siblings.length <= mostKeysListed)
    return ` The keys here are ${siblings.join(', ')}.`
  const elsewhere = known.filter((names) => names.at(-1) === key && !isSibling(names))
  const [nearest] = elsewhere.sort((one, other) => one.length - other.length)
  return nearest ? ` Did you mean "${nearest.join('.')}"?` : ''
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
      const path = issue.path as Path
      return `"${z.core.toDotPath([...path, key])}" is not a known key.${adviceOn(key, path, known)}`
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
