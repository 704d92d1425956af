import type { z } from 'zod'
import type { Malformation } from '../../core/call.ts'
import { isObject, placeOf, valueAt, type Path } from '../../core/json.ts'
import { preview } from '../../evidence/text.ts'
import { rejectedResult } from '../../lexicon/runtimes.ts'
import type { Reply } from '../rpc.ts'
import { messageSchemas } from './message-schemas.ts'

const observedLength = 1000

export function isRejectedResult(reply: Reply): boolean {
  return reply.kind === 'error' && rejectedResult.test(reply.message)
}

function violations(
  schema: z.ZodType | undefined,
  value: unknown,
): { path: Path; problem: (method: string, revision: string, path?: Path) => string }[] {
  return (schema?.safeParse(value).error?.issues ?? []).map((issue) => ({
    path: issue.path as Path,
    problem(method, revision, path = issue.path as Path) {
      const given = valueAt(value, issue.path as Path)
      const reason = issue.message.replace('Invalid input: ', '')
      const what = given === undefined ? 'is missing' : `is ${preview(given, 60)}`
      return `In ${method}, ${placeOf(path) || 'the message'} ${what}, which revision ${revision} does not allow (${reason}).`
    },
  }))
}

/** Each tool answers for its own declaration. `contract` says more of an input schema whose root is wrong. */
function inToolList(revision: string, result: unknown): Malformation[] {
  const method = 'tools/list'
  return violations(messageSchemas(revision).results[method], result).flatMap(({ path, problem }) => {
    const tool = path[0] === 'tools' && path.length > 2 ? valueAt(result, path.slice(0, 2)) : undefined
    const inner = isObject(tool) ? path.slice(2) : path
    if (inner[0] === 'inputSchema' && valueAt(tool, ['inputSchema', 'type']) !== 'object') return []
    return {
      ...(isObject(tool) && typeof tool.name === 'string' && { skill: tool.name }),
      place: `${method} ${placeOf(inner)}`.trim(),
      problem: problem(method, revision, inner),
      observed: preview(tool ?? result, observedLength),
    }
  })
}

function against(
  schema: z.ZodType | undefined,
  method: string,
  revision: string,
  value: unknown,
): Malformation[] {
  // One is enough: a list of 10,000 bad blocks has one cause.
  return violations(schema, value)
    .slice(0, 1)
    .map(({ path, problem }) => ({
      place: `${method} ${placeOf(path)}`.trim(),
      problem: problem(method, revision),
      observed: preview(value, observedLength),
    }))
}

/** What is wrong with the reply to one of our requests. `type` tells apart the results of one method. */
export function malformationsOfReply(
  revision: string,
  method: string,
  reply: Reply,
  type?: string,
): Malformation[] {
  if (reply.kind === 'crashed') return []
  if (reply.violation) return [{ place: `${method} response`, ...reply.violation }]
  if (reply.kind === 'error') {
    const problem = `The handler's result is no valid result of ${method}, so the server's SDK sent an error in its place.`
    return isRejectedResult(reply) ? [{ place: `${method} result`, problem, observed: reply.message }] : []
  }
  if (method === 'tools/list') return inToolList(revision, reply.result)
  const schema = messageSchemas(revision).results[type ? `${method} ${type}` : method]
  return against(schema, method, revision, reply.result)
}

/** What is wrong with a request or a notification from the server. */
export function malformationsOfParams(revision: string, method: string, params: unknown): Malformation[] {
  const known = messageSchemas(revision).params
  return against(Object.hasOwn(known, method) ? known[method] : undefined, method, revision, params)
}
