import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { GateError, messageOf } from '../../core/errors.ts'
import type { SkillFolder } from '../../core/package.ts'

const maxDepth = 5
const maxFolders = 20_000
const passedOver = /^(?:node_modules|\.git|\.?venv|__pycache__|\.cache)$/
const scriptEndings = ['js', 'mjs', 'cjs', 'ts', 'mts']

export interface PackageFiles {
  kind: 'package'
  label: string
  folder: string
  manifest?: string
  tool?: string
  bridge?: string
}

export type Discovered = PackageFiles | SkillFolder

/** Another program's `manifest.json`, such as a web app's, has none of our keys. */
function isSkillManifest(file: string): boolean {
  return /"(?:tools|agent_compatibility|required_api_keys)"/.test(readFileSync(file, 'utf8'))
}

/** What the folder itself is. One that holds both kinds of file is both. */
export function identify(folder: string, label = basename(folder)): Discovered[] {
  const names = readdirSync(folder)
  const find = (...wanted: string[]): string | undefined =>
    wanted
      .flatMap((one) => names.filter((name) => name.toLowerCase() === one))
      .map((name) => join(folder, name))
      .find((file) => !statSync(file, { throwIfNoEntry: false })?.isDirectory())
  const [manifest, instructions] = [find('manifest.json'), find('skill.md')]
  const tool = find(...['py', ...scriptEndings].map((ending) => `tool.${ending}`))
  const bridge = find(...scriptEndings.map((ending) => `bridge.${ending}`))
  const isPackage = manifest ? tool || isSkillManifest(manifest) : tool && (bridge || !instructions)
  return [
    ...(isPackage ? [{ kind: 'package' as const, label, folder, manifest, tool, bridge }] : []),
    ...(instructions ? [{ kind: 'instructions' as const, label, folder, file: instructions }] : []),
  ]
}

function foldersIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !passedOver.test(name))
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => existsSync(path) && statSync(path).isDirectory())
}

const listingOf = (folder: string): string =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort().join('\n')

/** `npx skills add` puts a link or a copy of each skill in every agent's folder. */
function withoutCopies(found: Discovered[]): Discovered[] {
  const kept = new Map<string, string[]>()
  return found.filter((one) => {
    if (one.kind === 'package') return true
    const identity = `${basename(one.folder)}\n${readFileSync(one.file, 'utf8')}`
    const alike = kept.get(identity) ?? []
    if (alike.some((folder) => listingOf(folder) === listingOf(one.folder))) return false
    kept.set(identity, [...alike, one.folder])
    return true
  })
}

function findBelow(root: string): Discovered[] {
  const found: Discovered[] = []
  const visited = new Set([realpathSync(root)])
  const queue = foldersIn(root).map((folder) => ({ folder, depth: 1 }))
  for (const { folder, depth } of queue) {
    if (queue.length > maxFolders)
      throw new GateError(`It holds more than the limit of ${maxFolders} folders. Name one inside it.`)
    const real = realpathSync(folder)
    if (visited.has(real)) continue
    visited.add(real)
    // Deep in a project, a lone tool.js is more likely some other program's than a package's.
    const here = identify(folder, relative(root, folder)).filter(
      (one) => one.kind !== 'package' || one.manifest || one.bridge || depth === 1,
    )
    found.push(...here)
    if (here.length === 0 && depth < maxDepth)
      queue.push(...foldersIn(folder).map((inner) => ({ folder: inner, depth: depth + 1 })))
  }
  return withoutCopies(found)
}

/** The packages and SKILL.md folders that a folder is or holds, nearest first. */
export function discover(root: string): Discovered[] {
  try {
    const itself = identify(root)
    if (itself.some((one) => one.kind === 'instructions' || (one.manifest && one.tool))) return itself
    // A manifest or a tool file alone may be the index of the packages below it.
    const below = findBelow(root)
    return below.length > 0 ? below : itself
  } catch (error) {
    throw new GateError(`${root} cannot be searched for skills. ${messageOf(error)}`)
  }
}
