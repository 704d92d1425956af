import type { OutboundRequest } from '../../core/instruments.ts'
import type { Launcher } from '../../core/launcher.ts'
import { leavesOf } from '../../http/requests.ts'
import { escapeRegExp } from '../../evidence/text.ts'
import { type Entry, maskInTraffic, readArchive } from '../../traffic/archive.ts'
import { isSameServer, type Mock } from './mock.ts'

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
  const entries = (await readArchive(file)).flatMap(({ request, response }) => {
    const url = URL.parse(expand(request.url))
    if (!url) return []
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
