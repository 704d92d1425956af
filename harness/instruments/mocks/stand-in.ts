import type { OutboundRequest, StandIns } from '../../core/instruments.ts'
import { isObject, parseJson } from '../../core/json.ts'
import { isTokenEndpoint, splitUrl } from '../../http/requests.ts'

/** Where APIs commonly put a page of records. */
export const listNames = ['results', 'items', 'data', 'values', 'records']

const records = [1, 2, 3].map((n) => {
  const name = `Stand-in ${n}`
  return { id: 70_000 + n, key: `STANDIN-${n}`, uid: `standin${n}`, name, title: name }
})

/** A guess at a success, which need only carry a skill on to its next request. No page leads to another. */
export function standIn(request: OutboundRequest, shape: StandIns = true): Response {
  if (isTokenEndpoint(request)) {
    const token = 'stand-in-token'
    return Response.json({ access_token: token, token, token_type: 'Bearer', expires_in: 3600 })
  }
  if (shape === 'lists' && request.method === 'GET') return Response.json(records)
  const sent = parseJson(request.body)
  if (isObject(sent) && typeof sent.query === 'string' && /graphql/i.test(request.url))
    return Response.json({ data: {} })
  const last = splitUrl(request.url).path.split('/').at(-1)!
  const names = /^[a-z_]+s$/i.test(last) && last !== 'status' ? [...listNames, last] : listNames
  const lists = Object.fromEntries(names.map((name) => [name, records]))
  const page = { ok: true, success: true, ...records[0], ...lists, total: records.length }
  if (typeof shape !== 'string' || shape === 'lists') return Response.json(page)
  const status = shape.startsWith('code-0') ? { code: 0, status: 'success' } : { code: 200, status: 'OK' }
  const data = shape.endsWith('list') ? records : { ...page, list: records }
  return Response.json({ ...page, ...status, errcode: 0, message: 'ok', msg: 'ok', data, result: data })
}
