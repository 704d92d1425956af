// The program in which a JavaScript or TypeScript module runs. See ../host-protocol.ts.
import { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import type { Request } from '../../core/call.ts'
import { messageOf } from '../../core/errors.ts'
import type { HostTarget } from '../host-protocol.ts'
import { maxAnswerBytes, oversizedAnswer } from '../limits.ts'
import { HostedLibrary } from './library.ts'

type Message = { id: number } & (
  | { method: 'load'; params: HostTarget }
  | { method: 'send'; params: Request }
  | { method: 'teardown' }
)

const channel = new Socket({ fd: 3 })
let library: HostedLibrary
let forward: ((message: unknown) => void) | undefined
let outgoing = ''

/** Waiting for the turn of the loop joins replies, and lets an unhandled rejection crash the call that caused it. */
function write(line: string): void {
  if (outgoing === '') {
    setImmediate(() => {
      channel.write(outgoing)
      outgoing = ''
    })
  }
  outgoing += line
}

function reply(id: number, member: 'result' | 'error', json: string): void {
  write(`{"jsonrpc":"2.0","id":${id},"${member}":${json}}\n`)
}

const withinLimit = (json: string): string =>
  json.length > maxAnswerBytes ? JSON.stringify(oversizedAnswer) : json

async function manage(message: Exclude<Message, { method: 'send' }>): Promise<string> {
  if (message.method === 'teardown') return library.teardown().then(() => 'null')
  const loaded = await HostedLibrary.load(message.params)
  library = loaded.library
  forward = loaded.server && (await (await import('./mcp-server.ts')).connectServer(loaded.server, write))
  return JSON.stringify(loaded.description)
}

createInterface({ input: channel })
  .on('line', (line) => {
    const message = JSON.parse(line) as Message
    if (forward && message.method !== 'send' && message.method !== 'teardown') return forward(message)
    void (message.method === 'send' ? library.answer(message.params) : manage(message)).then(
      (json) => reply(message.id, 'result', message.method === 'send' ? withinLimit(json) : json),
      (error) => reply(message.id, 'error', JSON.stringify({ code: -32603, message: messageOf(error) })),
    )
  })
  .on('close', () => process.exit())
