import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http'
import {
  createServer as createGrpcServer,
  type IncomingHttpHeaders,
  type ServerHttp2Stream,
} from 'node:http2'
import type { Socket } from 'node:net'
import type { Readable } from 'node:stream'
import { unzipSync } from 'node:zlib'
import { messageOf } from '../core/errors.ts'
import type { SpanListener } from '../core/traces.ts'
import { readSpans } from './otlp.ts'

const maxBytes = 32 * 1024 * 1024
/** The SDKs send these to the same endpoint. They are acknowledged and dropped. */
const otherSignal = /\/(?:metrics|logs|profiles)$|\.(?:Metrics|Logs|Profiles)Service\//
/** A gRPC message starts with a flag for compression and four bytes of length. */
const grpcPrefixBytes = 5

interface Export {
  path: string
  body: Buffer | undefined
  compressed: boolean
  encoding: 'json' | 'protobuf'
}

/** The whole body, or `undefined` past the limit. */
function readBody(stream: Readable, done: (body: Buffer | undefined) => void): void {
  const chunks: Buffer[] = []
  let size = 0
  stream
    .on('data', (chunk: Buffer) => void ((size += chunk.length) <= maxBytes && chunks.push(chunk)))
    .on('end', () => done(size <= maxBytes ? Buffer.concat(chunks) : undefined))
    .on('error', () => {})
}

/** Serves OTLP over HTTP and over gRPC on whatever connection it is given. */
export function serveOtlp(
  listeners: ReadonlySet<SpanListener>,
  onArrival: () => void,
): (socket: Socket) => void {
  /** Whether it could be read. */
  function take({ path, body, compressed, encoding }: Export): boolean {
    if (otherSignal.test(path) || body?.length === 0) return true
    onArrival()
    if (listeners.size === 0) return true
    try {
      if (!body) throw new Error(`it is larger than ${maxBytes / 2 ** 20} MB`)
      const spans = readSpans(compressed ? unzipSync(body, { maxOutputLength: maxBytes }) : body, encoding)
      for (const listener of listeners) listener.spans(spans)
      return true
    } catch (error) {
      for (const listener of listeners) listener.unreadable(messageOf(error))
      return false
    }
  }

  function overHttp(request: IncomingMessage, response: ServerResponse): void {
    const encoding = request.headers['content-type']?.includes('json') ? 'json' : 'protobuf'
    const compressed = /gzip|deflate/i.test(request.headers['content-encoding'] ?? '')
    readBody(request, (body) => {
      const taken = take({ path: request.url ?? '', body, compressed, encoding })
      const type = encoding === 'json' ? 'application/json' : 'application/x-protobuf'
      response.writeHead(taken ? 200 : 400, { 'content-type': type }).end(encoding === 'json' ? '{}' : '')
    })
  }

  function overGrpc(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): void {
    readBody(stream, (message) => {
      const body = message?.subarray(grpcPrefixBytes)
      const path = headers[':path'] ?? ''
      const taken = take({ path, body, compressed: message?.[0] === 1, encoding: 'protobuf' })
      if (stream.destroyed || stream.closed) return
      stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true })
      stream.once('wantTrailers', () => stream.sendTrailers({ 'grpc-status': taken ? '0' : '3' }))
      stream.end(Buffer.alloc(grpcPrefixBytes))
    })
  }

  const http = createHttpServer({ keepAliveTimeout: 0 }, overHttp)
  const grpc = createGrpcServer().on('stream', overGrpc)
  return (socket) =>
    socket.once('data', (first: Buffer) => {
      socket.pause().unshift(first)
      // HTTP/2 opens with "PRI * HTTP/2.0".
      if (first.toString('latin1', 0, 3) === 'PRI') return void grpc.emit('connection', socket)
      http.emit('connection', socket)
      socket.resume()
    })
}
