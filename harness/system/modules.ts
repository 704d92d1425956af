import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { messageOf } from '../core/errors.ts'
import type { JsonObject } from '../core/json.ts'
import { missingModule } from '../lexicon/machine/node.ts'

async function transpiled(file: string, alias?: Record<string, string>): Promise<JsonObject> {
  const { createJiti } = await import('jiti')
  // Its usual cache is thrown away with each contained state.
  const { SKILLGATE_CACHE: kept } = process.env
  const cache = kept && { fsCache: join(kept, 'jiti') }
  return createJiti(file, { interopDefault: false, tsconfigPaths: true, alias, ...cache }).import(file)
}

/** The exports of a user's JavaScript or TypeScript module. Where msw is not installed, it gets ours. */
export async function importModule(file: string): Promise<JsonObject> {
  try {
    return await (/\.[cm]?tsx?$/i.test(file) ? transpiled(file) : import(pathToFileURL(file).href))
  } catch (error) {
    if (missingModule.exec(messageOf(error))?.[1] !== 'msw') throw error
    return transpiled(file, { msw: createRequire(import.meta.url).resolve('msw') })
  }
}
