// The program in which a JavaScript or TypeScript module runs. See ../host-protocol.ts.
import { Socket } from 'node:net'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Request } from '../../core/call.ts'
import { messageOf } from '../../core/errors.ts'
import type { HostTarget } from '../host-protocol.ts'
import { maxAnswerBytes, oversizedAnswer } from '../limits.ts'
import { HostedLibrary } from './library.ts'

type Message = { id: number } & (
  | { method: 'load'; params: HostTarget }
  | { method: 'send'; params: Request }
  | { method: 'bundle'; params: Request[] }
  | { method: 'teardown' }
)

const channel = new Socket({ fd: 3 })
let library: HostedLibrary
let forward: ((message: unknown) => void) | undefined
let outgoing = ''
let lastTurn = Promise.resolve()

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

async function load(target: HostTarget): Promise<string> {
  const loaded = await HostedLibrary.load(target)
  library = loaded.library
  forward = loaded.server && (await (await import('./mcp-server.ts')).connectServer(loaded.server, write))
  return JSON.stringify(loaded.description)
}

/** Each bundle gets a turn of the loop to itself, so that skillgate reads its answers while the next one runs. */
async function answerAll(requests: Request[]): Promise<string> {
  await (lastTurn = lastTurn.then(() => nextTurn()))
  const answers = await Promise.all(requests.map((request) => library.answer(request)))
  const length = answers.reduce((sum, json) => sum + json.length, 0)
  return length > maxAnswerBytes / 2 ? 'null' : `[${answers.join()}]`
}

/** The JSON of the result, unless the message is for the module's MCP server. */
function serve(message: Message): Promise<string> | undefined {
  switch (message.method) {
    case 'load':
      return load(message.params)
    case 'send':
      return library.answer(message.params).then(withinLimit)
    case 'bundle':
      return answerAll(message.params)
    case 'teardown':
      return library.teardown().then(() => 'null')
    default:
      forward?.(message)
      return undefined
  }
}

function take(line: string): void {
  const message = JSON.parse(line) as Message
  void serve(message)?.then(
    (json) => reply(message.id, 'result', json),
    (error) => reply(message.id, 'error', JSON.stringify({ code: -32603, message: messageOf(error) })),
  )
}

// From Node 24, readline also ends a line at U+2028, which JSON leaves as it is.
let unfinished = ''
channel
  .setEncoding('utf8')
  .on('data', (text: string) => {
    const lines = text.split('\n')
    lines[0] = unfinished + lines[0]
    unfinished = lines.pop()!
    lines.forEach(take)
  })
  .on('end', () => process.exit())
