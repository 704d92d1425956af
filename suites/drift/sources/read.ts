import { GateError, messageOf } from '../../../harness/core/errors.ts'
import type { ApiSource, Source } from '../../../harness/core/settings/drift.ts'
import { isUrl } from '../../../harness/system/target.ts'
import type { Page } from '../pages/passages.ts'
import { PageReader } from '../pages/reader.ts'
import { readDocument, type SourceContext } from './download.ts'
import type { Surface } from './surface.ts'

/** An API as it is now, with the URLs under which the library would call it. */
export type Api = Surface & { servers: string[] }

export type SourceResult =
  | { kind: 'api'; api: Api }
  | { kind: 'page'; page: Page }
  | { kind: 'failed'; reason: string }

/** Reads sources side by side. One that fails does not hold up the others. */
export async function readSources(sources: Source[], context: SourceContext): Promise<SourceResult[]> {
  const pages = new PageReader(context.settings)
  async function read(source: Source): Promise<SourceResult> {
    try {
      if ('page' in source) return { kind: 'page', page: await pages.read(source) }
      return { kind: 'api', api: await readApi(source, context) }
    } catch (error) {
      return { kind: 'failed', reason: messageOf(error) }
    }
  }
  const close = (): Promise<void> => pages.close()
  context.signal.addEventListener('abort', close)
  try {
    return await Promise.all(sources.map(read))
  } finally {
    context.signal.removeEventListener('abort', close)
    await close()
  }
}

async function readApi(source: ApiSource, context: SourceContext): Promise<Api> {
  const surface = await surfaceOf(source, context)
  // An error page or a misspelt name must not be recorded, or compared, as an API with nothing in it.
  if (Object.keys(surface.items).length === 0)
    throw new GateError('It has none of the operations or types asked for.')
  const baseUrl = 'baseUrl' in source && source.baseUrl && context.launcher.expand(source.baseUrl)
  if (!baseUrl) return { servers: [], ...surface }
  if (!isUrl(baseUrl))
    throw new GateError(`Its "baseUrl", ${baseUrl}, does not start with http:// or https://.`)
  return { ...surface, servers: [baseUrl] }
}

async function surfaceOf(source: ApiSource, context: SourceContext): Promise<Surface> {
  if ('npm' in source) return (await import('./npm.ts')).npmSurface(source, context)
  if ('jsonSchema' in source) return (await import('./json-schema.ts')).jsonSchemaSurface(source, context)
  const { openApiSurface } = await import('./openapi.ts')
  return openApiSurface(await readDocument(source.openapi, context), source.openapi, source.only)
}
