import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import { GateError, messageOf } from '../core/errors.ts'
import { parseJson, type JsonObject } from '../core/json.ts'
import { objectOf } from '../schema/reading/keywords.ts'
import { listenOnLoopback } from '../system/listen.ts'

export interface RequestContent {
  /** From JSON, a form, or the fields of a multipart body. */
  body: JsonObject
  /** The text of each uploaded file. */
  files: string[]
  /** The body as it came. */
  text: string
}

export interface ApiRequest extends RequestContent {
  method: string
  /** Percent-decoded. */
  path: string
  query: URLSearchParams
}

export type ApiAnswer =
  | { status: number; json?: unknown }
  | { status: number; contentType: string; text: string }

export interface StandIn {
  origin: string
  close(): Promise<void>
}

export async function readContent(contentType: string, text: string): Promise<RequestContent> {
  if (!/form/.test(contentType)) return { body: objectOf(parseJson(text)), files: [], text }
  const parts = [...(await new Response(text, { headers: { 'content-type': contentType } }).formData())]
  return {
    text,
    body: Object.fromEntries(parts.filter(([, value]) => typeof value === 'string')),
    files: await Promise.all(parts.flatMap(([, value]) => (typeof value === 'string' ? [] : [value.text()]))),
  }
}

/** Serves a stand-in for a platform's API on loopback. */
export async function serveStandIn(
  name: string,
  port: number,
  answer: (request: ApiRequest) => ApiAnswer,
): Promise<StandIn> {
  async function respond(request: IncomingMessage): Promise<ApiAnswer> {
    try {
      const { pathname, searchParams } = new URL(`http://127.0.0.1${request.url}`)
      const content = await readContent(
        request.headers['content-type'] ?? '',
        String(Buffer.concat(await request.toArray())),
      )
      return answer({
        method: request.method ?? '',
        path: decodeURIComponent(pathname),
        query: searchParams,
        ...content,
      })
    } catch (error) {
      return { status: 400, json: { message: messageOf(error) } }
    }
  }

  const server = createServer(async (request, response) => {
    const reply = await respond(request)
    const { contentType, text } =
      'text' in reply ? reply : { contentType: 'application/json', text: JSON.stringify(reply.json) }
    response.writeHead(reply.status, text === undefined ? {} : { 'content-type': contentType }).end(text)
  })
  await listenOnLoopback(server, { port }).catch((error: unknown) => {
    throw new GateError(`The stand-in for ${name} cannot listen on port ${port}: ${messageOf(error)}`)
  })
  return {
    origin: `http://127.0.0.1:${port}`,
    async close() {
      server.close().closeAllConnections()
      await once(server, 'close')
    },
  }
}

/** Closes the stand-in if its app does not start. */
export function withStandIn<Started>(standIn: StandIn, starting: Promise<Started>): Promise<Started> {
  return starting.catch(async (error: unknown) => {
    await standIn.close()
    throw error
  })
}
