import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

/** An instant chat endpoint on loopback. It answers the prompt `NAME {…}` with that call. Returns its base URL. */
export async function startMockModel(): Promise<string> {
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: { content: string }[] }
    const [name, args] = messages.at(-1)!.content.split(' ')
    const call = { id: 'call_1', type: 'function', function: { name, arguments: args } }
    const message = { role: 'assistant', content: null, tool_calls: [call] }
    response.writeHead(200, { 'content-type': 'application/json' }).end(
      JSON.stringify({
        choices: [{ index: 0, finish_reason: 'tool_calls', message }],
        usage: { prompt_tokens: 1, completion_tokens: 1 },
      }),
    )
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
}
