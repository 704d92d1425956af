import { brotliDecompressSync, unzipSync } from 'node:zlib'
import { playCase } from '../cases/index.ts'
import { GateError } from '../core/errors.ts'
import type { OutboundRequest } from '../core/instruments.ts'
import type { SuiteContext } from '../core/suite.ts'
import type { Entry } from './archive.ts'

/** They differ each time, or describe the bytes on the wire. */
const passing =
  /^(?:date|content-(?:length|encoding)|transfer-encoding|connection|keep-alive|proxy-.*|trace(?:parent|state))$/

function listed(headers: Record<string, string | string[] | undefined>): Entry['request']['headers'] {
  return Object.entries(headers).flatMap(([name, values = []]) =>
    passing.test(name) ? [] : [values].flat().map((value) => ({ name, value })),
  )
}

function entryOf({ method, url, headers, body, answer }: OutboundRequest): Entry[] {
  if (!answer) return []
  const bytes = Buffer.concat(answer.chunks)
  const coding = bytes.length > 0 ? answer.headers['content-encoding'] : undefined
  const plain =
    coding === 'br'
      ? brotliDecompressSync(bytes)
      : coding === 'gzip' || coding === 'deflate'
        ? unzipSync(bytes)
        : bytes
  const { host: _, ...sent } = headers
  return [
    {
      request: {
        method,
        url,
        headers: listed(sent),
        postData: body === '' ? undefined : { mimeType: headers['content-type'] ?? '', text: body },
      },
      response: {
        status: answer.status,
        headers: listed(answer.headers),
        content: {
          mimeType: String(answer.headers['content-type'] ?? ''),
          text: plain.toString('base64'),
          encoding: 'base64',
        },
      },
    },
  ]
}

/** Starts the library anew and plays each case once, and gives their traffic with the allowed hosts. */
export async function recordCases(context: SuiteContext): Promise<Entry[]> {
  const { library, cases, settings, launcher } = context
  const { requests } = await context.instruments.upstreams.record(
    async () => {
      // What it asks as it starts must be answered offline too.
      await context.restart()
      for (const [at, written] of cases.entries()) {
        const last = (await playCase(written, (call) => library.call(call))).at(-1)!
        const { outcome } = last
        const hasNoAnswer = ['withheld', 'crashed', 'timed-out'].includes(outcome.kind)
        const trouble = hasNoAnswer
          ? outcome.text
          : last.unmet && `${last.unmet}. It answered: ${outcome.text.slice(0, 300)}`
        if (trouble)
          throw new GateError(
            `Nothing was stored, as ${written.name ? `the case "${written.name}"` : `case ${at + 1}`} failed at ${last.call.skill}: ${trouble}`,
          )
      }
    },
    { answers: true },
  )
  // The port behind a placeholder is another in the next run.
  const ports = settings.allowHosts.flatMap((host) => host.match(/:\{port:[^}]+\}/) ?? [])
  const contract = (url: string): string =>
    ports.reduce((text, port) => text.replace(`${launcher.expand(port)}/`, `${port}/`), url)
  return requests.flatMap((request) => entryOf({ ...request, url: contract(request.url) }))
}
