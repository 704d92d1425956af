import { pathToFileURL } from 'node:url'
import type { JsonObject } from '../core/json.ts'

/** The exports of a user's JavaScript or TypeScript module. */
export async function importModule(file: string): Promise<JsonObject> {
  if (!/\.[cm]?tsx?$/i.test(file)) return import(pathToFileURL(file).href)
  const { createJiti } = await import('jiti')
  return createJiti(file, { interopDefault: false, tsconfigPaths: true }).import(file)
}
