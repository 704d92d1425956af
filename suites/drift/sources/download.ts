import { resolve } from 'node:path'
import { GateError, messageOf } from '../../../harness/core/errors.ts'
import { parseJson } from '../../../harness/core/json.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { readData } from '../../../harness/system/files.ts'
import { isUrl } from '../../../harness/system/target.ts'

export type SourceContext = Pick<SuiteContext, 'settings' | 'launcher' | 'signal'>

export const maxBytes = 64 * 2 ** 20

/** The JSON or YAML at a URL or in a file. */
export async function readDocument(location: string, { settings, signal }: SourceContext): Promise<unknown> {
  if (!isUrl(location)) return readData(resolve(settings.root, location))
  try {
    const text = await download(
      location,
      AbortSignal.any([signal, AbortSignal.timeout(settings.drift.timeout)]),
    )
    return parseJson(text) ?? (await import('yaml')).parse(text, { merge: true })
  } catch (error) {
    throw new GateError(`${location} cannot be read: ${messageOf((error as Error).cause ?? error)}`)
  }
}

async function download(url: string, signal: AbortSignal): Promise<string> {
  const response = await fetch(url, { signal })
  if (!response.ok) throw new Error(`it answers with HTTP ${response.status}.`)
  const chunks: Uint8Array[] = []
  let bytes = 0
  for await (const chunk of response.body ?? []) {
    if ((bytes += chunk.length) > maxBytes) throw new Error(`it is larger than ${maxBytes / 2 ** 20} MiB.`)
    chunks.push(chunk)
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}
