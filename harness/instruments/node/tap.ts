import type { Socket } from 'node:net'
import { threadId } from 'node:worker_threads'
import type { Watch } from '../protocol.ts'
import { currentWatch, note } from './link.ts'
import { isLocal, refusalOf } from './routes.ts'

const requestLine = /^(\w+) (\S+) HTTP\/1\.[01]\r\n/
const requestStart = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) /

/** A request's body follows its head in further writes, which must be recorded before the client gives up. */
const faultDelayMs = 10

let requests = 0
const hits = new Map<number, number>()

interface WatchedRequest {
  id: string
  /** Set when a fault answers in place of the service. */
  answer?: NodeJS.Timeout
}

/**
 * Watches what a client writes to a real server. This happens at each write, not once for the connection, because one that is
 * kept alive was opened before the guard, the recording or the fault was switched on.
 */
export function tap(socket: Socket, host: string, port: number): void {
  const { write } = socket
  const local = isLocal(host)
  let isHttp = false
  let request: WatchedRequest | undefined

  socket.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const refusal = local ? undefined : refusalOf(host)
    if (refusal) socket.destroy(refusal)
    else if (startsRequest(chunk)) {
      if (!isHttp) note({ kind: 'http', port })
      isHttp = true
      const watch = currentWatch()
      if (watch?.delayMs) {
        socket.cork()
        setTimeout(() => socket.uncork(), watch.delayMs)
      }
      request = watch && begin(socket, bytesOf(chunk, rest[0]).toString('latin1'), watch)
    }
    if (request) note({ kind: 'bytes', id: request.id, base64: bytesOf(chunk, rest[0]).toString('base64') })
    if (!request?.answer) return Reflect.apply(write, socket, [chunk, ...rest])
    request.answer.refresh()
    const done = rest.at(-1)
    if (typeof done === 'function') process.nextTick(done)
    return true
  }
}

function startsRequest(chunk: string | Uint8Array): boolean {
  return requestStart.test(typeof chunk === 'string' ? chunk : String.fromCharCode(...chunk.subarray(0, 8)))
}

function bytesOf(chunk: string | Uint8Array, encoding: unknown): Buffer {
  if (typeof chunk !== 'string') return Buffer.from(chunk)
  return Buffer.from(chunk, typeof encoding === 'string' ? (encoding as BufferEncoding) : 'utf8')
}

function begin(socket: Socket, head: string, { fault }: Watch): WatchedRequest | undefined {
  const [, method, path] = requestLine.exec(head) ?? []
  if (!path || /\r\nupgrade:/i.test(head)) return undefined
  const host = /\r\nhost: *(\S+)/i.exec(head)?.[1] ?? 'localhost'
  const url = path.startsWith('/') ? `${'encrypted' in socket ? 'https' : 'http'}://${host}${path}` : path
  const id = `${process.pid}.${threadId}.${++requests}`
  const answer = fault && takeHit(fault, `${method} ${url}`) ? fault.answer : undefined
  note({ kind: 'request', id, url, faulted: answer !== undefined })
  return answer === undefined ? { id } : { id, answer: setTimeout(fail, faultDelayMs, socket, answer) }
}

function takeHit(fault: NonNullable<Watch['fault']>, request: string): boolean {
  const used = hits.get(fault.id) ?? 0
  if (used >= fault.times || new RegExp(fault.spared, 'i').test(request.replace(/\?.*/, ''))) return false
  hits.set(fault.id, used + 1)
  return true
}

function fail(socket: Socket, answer: string): void {
  if (!socket.readable) return
  if (answer === 'hang') {
    // The service has heard nothing, so it closes the connection as idle. The client must not learn of that.
    ;(socket as { _handle?: { readStop(): void } })._handle?.readStop()
  } else if (answer === 'reset') {
    socket.destroy(Object.assign(new Error('read ECONNRESET'), { code: 'ECONNRESET', syscall: 'read' }))
  } else {
    socket.push(answer)
  }
}
