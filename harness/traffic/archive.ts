import { z } from 'zod'
import { GateError } from '../core/errors.ts'
import { readData } from '../system/files.ts'

/** Some proxies write null for what is absent. */
const text = z
  .string()
  .nullish()
  .transform((given) => given ?? '')
const headerList = z.array(z.object({ name: z.string(), value: z.string() })).default([])

/** What a replay needs of HAR 1.2. */
const archive = z.object({
  log: z.object({
    entries: z.array(
      z.object({
        request: z.object({
          method: z.string(),
          url: z.string(),
          headers: headerList,
          postData: z.object({ mimeType: text, text }).nullish(),
        }),
        response: z.object({
          status: z.number(),
          headers: headerList,
          content: z.object({
            mimeType: text,
            text,
            encoding: z.string().nullish(),
            size: z.number().nullish(),
          }),
        }),
      }),
    ),
  }),
})

export type Entry = z.output<typeof archive>['log']['entries'][number]

/** What stands for a secret in a recording, and so matches any value. */
export const maskInTraffic = 'SKILLGATE-MASKED'

/** A browser also lists data: URLs, requests that failed, answers from its cache, and bodies that it did not keep. */
export async function readArchive(file: string): Promise<Entry[]> {
  const parsed = archive.safeParse(await readData(file))
  if (!parsed.success) {
    const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue]
    throw new GateError(`${file} is not a HAR file: at "${path.join('.')}", ${message}.`)
  }
  return parsed.data.log.entries.filter(
    ({ request, response }) =>
      /^https?:/i.test(request.url) &&
      response.status >= 200 &&
      response.status !== 304 &&
      !(response.content.size && !response.content.text),
  )
}

/** With all that HAR 1.2 requires, so that other programs open it. Times are fixed, so that it changes only with the traffic. */
export function archiveText(entries: readonly Entry[], version: string): string {
  const common = { httpVersion: 'HTTP/1.1', cookies: [], headersSize: -1, bodySize: -1 }
  const log = {
    version: '1.2',
    creator: { name: 'skillgate', version },
    entries: entries.map(({ request, response: { content, ...response } }) => ({
      startedDateTime: new Date(0).toISOString(),
      time: 0,
      request: { ...request, queryString: [], ...common },
      response: {
        ...response,
        statusText: '',
        redirectURL: '',
        content: {
          ...content,
          size: Buffer.byteLength(content.text, content.encoding ? 'base64' : 'utf8'),
        },
        ...common,
      },
      cache: {},
      timings: { send: 0, wait: 0, receive: 0 },
    })),
  }
  return `${JSON.stringify({ log }, undefined, 2)}\n`
}
