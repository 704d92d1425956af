import type { OutboundRequest } from '../core/instruments.ts'

/** The parts of an HTTP/1.1 request as a client wrote it, which may be cut short. Header names are in lower case. */
export function readRequest(bytes: Buffer): Pick<OutboundRequest, 'method' | 'headers' | 'body'> {
  const gap = bytes.indexOf('\r\n\r\n')
  const headEnd = gap < 0 ? bytes.length : gap
  const [requestLine = '', ...lines] = bytes.toString('latin1', 0, headEnd).split('\r\n')
  const headers = Object.fromEntries(
    lines.map((line) => [line.replace(/:.*/, '').toLowerCase(), line.replace(/^[^:]*:\s*/, '')]),
  )
  const body = bytes.subarray(headEnd + 4)
  return {
    method: requestLine.replace(/ .*/, ''),
    headers,
    body: (/chunked/i.test(headers['transfer-encoding'] ?? '') ? joinChunks(body) : body).toString(),
  }
}

function joinChunks(body: Buffer): Buffer {
  const chunks: Buffer[] = []
  for (let at = 0; ;) {
    const start = body.indexOf('\r\n', at) + 2
    const size = Number.parseInt(body.toString('latin1', at, start), 16)
    if (start < 2 || !(size > 0)) return Buffer.concat(chunks)
    chunks.push(body.subarray(start, start + size))
    at = start + size + 2
  }
}
