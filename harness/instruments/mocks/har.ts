import { z } from 'zod'
import { GateError } from '../../core/errors.ts'
import type { OutboundRequest } from '../../core/instruments.ts'
import type { Launcher } from '../../core/launcher.ts'
import { leavesOf } from '../../http/requests.ts'
import { escapeRegExp } from '../../evidence/text.ts'
import { readData } from '../../system/files.ts'
import { isSameServer, type Mock } from './mock.ts'

const headerList = z.array(z.object({ name: z.string(), value: z.string() })).default([])

/** What a replay needs of HAR 1.2. */
const archive = z.object({
  log: z.object({
    entries: z.array(
      z.object({
        request: z.object({
          method: z.string(),
          url: z.string(),
          postData: z.object({ mimeType: z.string().default(''), text: z.string().default('') }).optional(),
        }),
        response: z.object({
          status: z.number(),
          headers: headerList,
          content: z.object({
            mimeType: z.string().optional(),
            text: z.string().default(''),
            encoding: z.string().optional(),
          }),
        }),
      }),
    ),
  }),
})

type Entry = z.output<typeof archive>['log']['entries'][number]

/** What stands for a secret in a recording, and so matches any value. */
export const maskInTraffic = 'SKILLGATE-MASKED'

/** HAR holds a body decoded, and browsers add HTTP/2's pseudo-headers. */
const notReplayed = /^(?::|(?:content-(?:length|encoding)|transfer-encoding|connection|keep-alive)$)/i

function valuesOf({ url, headers, body }: Pick<OutboundRequest, 'url' | 'headers' | 'body'>): Set<string> {
  const leaves = leavesOf({ method: '', url, headers, body }).filter(
    ({ part }) => part === 'query' || part === 'body',
  )
  return new Set(leaves.map(({ place, value }) => `${place}=${String(value)}`))
}

function responseOf({ status, headers, content }: Entry['response']): Response {
  const body = Buffer.from(content.text, content.encoding === 'base64' ? 'base64' : 'utf8')
  const kept = new Headers()
  for (const { name, value } of headers)
    if (!notReplayed.test(name)) for (const line of value.split('\n')) kept.append(name, line)
  if (content.mimeType && !kept.has('content-type')) kept.set('content-type', content.mimeType)
  return new Response(body.length > 0 && status !== 204 ? body : null, { status, headers: kept })
}

/** Answers with the entry of the same method and path whose query and body are closest. Equals take turns. */
export async function harMock(file: string, expand: Launcher['expand']): Promise<Mock> {
  const parsed = archive.safeParse(await readData(file))
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue]
    throw new GateError(`${file} is not a HAR file: at "${path.join('.')}", ${message}.`)
  }
  // A browser also lists data: URLs, requests that failed, and answers that told it to use its cache.
  const entries = parsed.data.log.entries.flatMap(({ request, response }) => {
    const url = URL.parse(expand(request.url))
    if (!url?.protocol.startsWith('http') || response.status < 200 || response.status === 304) return []
    const { mimeType = '', text = '' } = request.postData ?? {}
    return {
      method: request.method.toUpperCase(),
      url,
      path: new RegExp(`^${url.pathname.split(maskInTraffic).map(escapeRegExp).join('[^/]*')}$`),
      values: valuesOf({ url: url.href, headers: { 'content-type': mimeType }, body: text }),
      response,
    }
  })
  const used = new Set<unknown>()

  return {
    urls: [...new Set(entries.map(({ url }) => url.origin))],
    reset: () => used.clear(),
    answer(request) {
      const url = new URL(request.url)
      const values = [...valuesOf(request)]
      const ranked = entries
        .filter(
          (entry) =>
            entry.method === request.method && isSameServer(entry.url, url) && entry.path.test(url.pathname),
        )
        .map((entry) => {
          const shared = values.filter((value) => entry.values.has(value)).length
          return { entry, distance: values.length + entry.values.size - 2 * shared }
        })
        .sort((one, other) => one.distance - other.distance)
      const closest = ranked.filter(({ distance }) => distance === ranked[0]!.distance)
      const { entry } = closest.find((one) => !used.has(one.entry)) ?? closest.at(-1) ?? {}
      if (!entry) return undefined
      used.add(entry)
      request.answeredBy = 'imitation'
      return responseOf(entry.response)
    },
  }
}
