import type { FaultOptions, UpstreamFault } from '../core/instruments.ts'
import { tokenEndpoint } from '../http/requests.ts'
import { globSource } from './patterns.ts'

function response(status: string, type: string, body: string, ...headers: string[]): string {
  const length = `Content-Length: ${Buffer.byteLength(body)}`
  return [
    `HTTP/1.1 ${status}`,
    `Content-Type: ${type}`,
    length,
    'Connection: close',
    ...headers,
    '',
    body,
  ].join('\r\n')
}

function failure(code: number, message: string, ...headers: string[]): string {
  return response(
    `${code} ${message}`,
    'application/json',
    JSON.stringify({ error: { code, message } }),
    ...headers,
  )
}

/** What a request gets in place of its answer. */
export const faultAnswers: Record<UpstreamFault, string> = {
  '503': failure(503, 'Service Unavailable'),
  '429': failure(429, 'Too Many Requests', 'Retry-After: 30'),
  '401': failure(401, 'Unauthorized', 'WWW-Authenticate: Bearer error="invalid_token"'),
  reset: 'reset',
  hang: 'hang',
  'not-json': response('200 OK', 'text/html', '<!doctype html><title>Gateway</title><p>Please stand by.</p>'),
  'wrong-shape': response('200 OK', 'application/json', '{"unexpected":{"shape":[]}}'),
}

/** Matches token endpoints, whose failure would hide the request under test, except those that the user names. */
export function sparedPattern(named: readonly string[], only?: FaultOptions['only']): string {
  const reads = only === 'writes' ? '^(?:GET|HEAD|OPTIONS) |' : ''
  return `${reads}^[A-Z]+ ${named.map((glob) => `(?!${globSource(glob)}$)`).join('')}${tokenEndpoint}`
}
