import { unescape } from 'node:querystring'
import { distance } from 'fastest-levenshtein'
import { GateError } from '../../../core/errors.ts'
import type { OutboundRequest } from '../../../core/instruments.ts'
import { isObject } from '../../../core/json.ts'
import { distinct } from '../../../evidence/groups.ts'
import { bodyOf } from '../../../http/requests.ts'
import { follower } from '../../../schema/openapi.ts'
import { readData } from '../../../system/files.ts'
import { isSameServer, type Mock } from '../mock.ts'
import { type Operation, operationsOf } from './operations.ts'
import { type Sample, sampleOf } from './samples.ts'
import { type Access, Store } from './store.ts'
import { RequestChecker } from './validate.ts'

interface Match {
  operation: Operation
  path: string
  inPath: Record<string, string>
}

const lastParameter = /\/\{([^}]*)\}\/?$/

function pathBelow(base: URL, url: URL): string | undefined {
  const start = base.pathname.replace(/\/+$/, '')
  return isSameServer(base, url) && `${url.pathname}/`.startsWith(`${start}/`)
    ? url.pathname.slice(start.length)
    : undefined
}

function failure(status: number, message: string): Response {
  return Response.json({ message, error: { status, message } }, { status })
}

/** Refuses the requests that break the description, and answers the others from a store of records. */
export async function openApiMock(file: string, url: string | undefined, seed: number): Promise<Mock> {
  const document = await readData(file)
  if (!isObject(document) || !isObject(document.paths))
    throw new GateError(`${file} is not an OpenAPI document: it has no "paths".`)
  const follow = follower(document, file)
  const operations = operationsOf(document, follow, file, url)
  const bases = distinct(operations.flatMap((one) => one.bases))
  const idNames = new Map(
    operations.flatMap(({ template }) => {
      const name = lastParameter.exec(template)?.[1]
      return name === undefined ? [] : [[template.replace(lastParameter, ''), name] as const]
    }),
  )
  const checkers = new Map<Operation, RequestChecker>()
  const samples = new Map<Operation, Sample>()
  let store = new Store()

  function match({ method, url: address }: OutboundRequest): Match | undefined {
    const target = new URL(address)
    for (const operation of operations.filter((one) => one.method === method)) {
      for (const path of operation.bases.flatMap((base) => pathBelow(base, target) ?? [])) {
        const values = operation.pattern.exec(path)?.slice(1)
        if (!values) continue
        const inPath = Object.fromEntries(
          operation.pathNames.map((name, at) => [name, unescape(values[at]!)]),
        )
        return { operation, path: path.replace(/\/$/, ''), inPath }
      }
    }
    return undefined
  }

  /** An operation at this path with another method, or at a path that is spelt almost the same. */
  function nearestTo({ method, url: address }: OutboundRequest): string | undefined {
    const near = operations.find(({ method: own, template, bases: starts, pattern }) =>
      starts.some((base) => {
        const path = pathBelow(base, new URL(address)) ?? ''
        const segments = path.split('/')
        const filled = template.split('/').map((part, at) => (part.includes('{') ? segments[at] : part))
        return pattern.test(path) || (own === method && distance(filled.join('/'), path) <= 2)
      }),
    )
    return near && `${near.method} ${near.template}`
  }

  function accessOf(request: OutboundRequest, { operation, path, inPath }: Match): Access {
    const idName = lastParameter.exec(operation.template)?.[1]
    const common = { method: request.method, sent: bodyOf(request) }
    return idName === undefined
      ? { ...common, collection: path, idName: idNames.get(operation.template.replace(/\/$/, '')) }
      : { ...common, collection: path.replace(/\/[^/]*$/, ''), idName, id: inPath[idName] }
  }

  return {
    urls: bases.map(({ href }) => href),
    reset: () => void (store = new Store()),
    examine(request) {
      const found = match(request)
      if (!found)
        return bases.some((base) => pathBelow(base, new URL(request.url)) !== undefined)
          ? { nearest: nearestTo(request), takes: [], violations: [] }
          : undefined
      const { operation, inPath } = found
      if (!checkers.has(operation)) checkers.set(operation, new RequestChecker(operation, follow))
      const checker = checkers.get(operation)!
      const name = `${operation.method} ${operation.template}`
      return { name, takes: checker.takes, violations: checker.violations(request, inPath) }
    },
    answer(request) {
      const found = match(request)
      if (!found) return undefined
      request.answeredBy = 'imitation'
      const violations = request.operation?.violations ?? []
      if (violations.length > 0)
        return failure(400, `${violations.map(({ place, problem }) => `${place} ${problem}`).join('; ')}.`)
      const access = accessOf(request, found)
      if (store.isDeleted(access) && request.method !== 'PUT')
        return failure(
          404,
          `No record was found with the ${access.idName} ${access.id}. Check the ${access.idName}.`,
        )
      if (!samples.has(found.operation)) samples.set(found.operation, sampleOf(found.operation, follow, seed))
      const sample = samples.get(found.operation)!
      const { status, type } = sample
      request.isGuessed = sample.body === undefined && status !== 204
      const body = store.apply(access, sample)
      if (type === undefined) return new Response(null, { status })
      const isText = typeof body === 'string' && !type.includes('json')
      return new Response(isText ? body : JSON.stringify(body), { status, headers: { 'content-type': type } })
    },
  }
}
