import type { OutboundRequest, StandIns } from '../../core/instruments.ts'
import { isObject, parseJson } from '../../core/json.ts'
import { isTokenEndpoint } from '../faults.ts'

/** Where APIs commonly put a page of records. */
export const listNames = ['results', 'items', 'data', 'values', 'records']

const id = '70001'
const record = { id, key: 'STANDIN-1', uid: 'standin', name: 'Stand-in', title: 'Stand-in' }

/** A guess at a success, which need only carry a skill on to its next request. No page leads to another. */
export function standIn(request: OutboundRequest, shape: StandIns = true): Response {
  if (isTokenEndpoint(request)) {
    const token = 'stand-in-token'
    return Response.json({ access_token: token, token, token_type: 'Bearer', expires_in: 3600 })
  }
  if (shape === 'lists' && request.method === 'GET') return Response.json([record])
  const sent = parseJson(request.body)
  if (isObject(sent) && typeof sent.query === 'string' && /graphql/i.test(request.url))
    return Response.json({ data: {} })
  const lists = Object.fromEntries(listNames.map((name) => [name, []]))
  return Response.json({ ok: true, success: true, ...record, ...lists, total: 0 })
}
