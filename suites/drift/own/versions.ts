import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { z } from 'zod'
import { isUrl } from '../../../harness/system/target.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { readData } from '../../../harness/system/files.ts'

const npmPackage = z.object({ name: z.string().optional(), version: z.string() })

export const release = z.strictObject({
  name: z.string().optional(),
  version: z.string().optional(),
  /** Stands in for the version of a module that states none. */
  package: npmPackage.optional(),
})

export type Release = z.output<typeof release>

async function packageAround(path: string): Promise<Release['package']> {
  const folder = dirname(path)
  const manifest = join(folder, 'package.json')
  if (existsSync(manifest)) return npmPackage.safeParse(await readData(manifest)).data
  return folder === path || existsSync(join(folder, '.git')) ? undefined : packageAround(folder)
}

export async function releaseOf({
  library,
  settings,
}: Pick<SuiteContext, 'library' | 'settings'>): Promise<Release> {
  const { name, version } = library.info
  const { root, target } = settings
  const isModule = typeof target === 'string' && /\.[cm]?[jt]sx?$/i.test(target) && !isUrl(target)
  return {
    name,
    version,
    package: isModule && version === undefined ? await packageAround(resolve(root, target)) : undefined,
  }
}

/** Of a version in any form, such as "v2". NaN, which excuses nothing, if there is none or it is a year. */
function majorOf(version = ''): number {
  return Number(/^\D*(\d{1,3})(?:\.|$)/.exec(version)?.[1])
}

/** The two versions, if the major rose. A package's version is compared only with that same package's. */
export function majorRise(before: Release, after: Release): string | undefined {
  const isSamePackage = before.package && before.package.name === after.package?.name
  const [from, to] = isSamePackage
    ? [before.package?.version, after.package?.version]
    : [before.version, after.version]
  return majorOf(to) > majorOf(from) ? `from ${from} to ${to}` : undefined
}
