import { accessSync, constants, existsSync, lstatSync, mkdirSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Boundary } from '../boundary.ts'
import type { Layout } from '../layout.ts'
import { Mirror } from '../mirror.ts'
import { isInside, outermost } from '../paths.ts'
import type { Keeper } from './keeper-link.ts'

/** The files as contained processes see them. */
export interface View {
  description: string
  mirror?: Mirror
  /** For Landlock, where no mount keeps the rest from being written. */
  writable?: string[]
  /** Whether a change at this path is thrown away, or may be kept. */
  admits(path: string): boolean | Promise<boolean>
  /** Whether a socket at this path can only be a contained process's. */
  isThrowAway(path: string): boolean
  /** Whether only our own mounts keep a file from being moved. */
  separates(from: string, to: string): boolean
  /** A command is about to run in this folder. */
  enter(folder: string): void
  settle(): Promise<void>
  /** `changed` has the paths that were written to, unless they were too many. */
  renew(changed?: readonly string[]): Promise<void>
}

function writeError(path: string): string | undefined {
  try {
    accessSync(path, constants.W_OK)
    return undefined
  } catch (error) {
    return (error as NodeJS.ErrnoException).code
  }
}

const isDevice = (path: string): boolean => {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  return Boolean(stats?.isBlockDevice() || stats?.isCharacterDevice())
}

/** The largest folder around this one that the user could write to, on the same file system. */
function territoryOf(folder: string): string {
  const above = dirname(folder)
  const isOurs = [0, statSync(folder).uid].includes(process.getuid?.() ?? 0)
  return above === '/' || !isOurs || writeError(above) || statSync(above).dev !== statSync(folder).dev
    ? folder
    : territoryOf(above)
}

/** The real paths, with a copy-on-write layer over each folder that is written to. */
export async function openOverlays(keeper: Keeper, layout: Layout, isRealRoot: boolean): Promise<View> {
  const { project, home, temporary, scratch, base, own, shared, packageCaches } = layout
  const seen = (path: string): string => `/proc/${keeper.pid}/root${path}`
  const covers = new Map<string, Promise<boolean>>()
  const isShared = (path: string): boolean => shared.some((one) => isInside(path, one))
  const realCaches = [...packageCaches]

  function cover(folder: string): Promise<boolean> {
    const isCoverable = folder !== '/' && !/^\/(?:dev$|proc\b|sys\b)/.test(folder)
    if (!covers.has(folder))
      covers.set(
        folder,
        isCoverable
          ? keeper.ask('cover', folder).then(
              () => true,
              () => false,
            )
          : Promise.resolve(false),
      )
    return covers.get(folder)!
  }

  /** In a user namespace, an overlay cannot copy up what has another owner or group. */
  function foreignIn(path: string): string | undefined {
    if (isRealRoot || path === '/' || covers.has(path) || shared.includes(path) || realCaches.includes(path))
      return undefined
    const stats = lstatSync(seen(path), { throwIfNoEntry: false })
    const isOurs = !stats || (stats.uid === process.getuid?.() && stats.gid === process.getgid?.())
    return isOurs ? foreignIn(dirname(path)) : path
  }

  async function renew(folders: string[]): Promise<void> {
    covers.clear()
    await keeper.ask('renew', outermost([...shared, ...realCaches]))
    await Promise.all(
      folders
        .filter(existsSync)
        .sort((one, other) => other.length - one.length)
        .map(cover),
    )
    if (
      project !== '/' &&
      !isShared(project) &&
      writeError(seen(project)) === 'EROFS' &&
      !(await cover(project))
    )
      throw new Error(`no overlay can be mounted on ${project}`)
  }

  mkdirSync(join(own, 'layers'), { recursive: true })
  await keeper.ask('makeReadOnly', join(own, 'layers'), isRealRoot)
  // A process that already stands in a folder would not see a layer that is added later.
  const areas = [project, home ?? temporary, temporary].filter((folder) => !isShared(folder))
  await renew(isRealRoot ? outermost(areas) : areas)

  return {
    description: 'a copy-on-write layer over the real paths, in a mount namespace',
    admits(path) {
      const stats = lstatSync(seen(path), { throwIfNoEntry: false })
      if (isDevice(seen(path))) return false
      const error = writeError(seen(stats?.isFile() || stats?.isDirectory() ? path : dirname(path)))
      if (error === 'EROFS') return cover(territoryOf(stats?.isDirectory() ? path : dirname(path)))
      const foreign = error || isShared(path) ? undefined : foreignIn(path)
      return !foreign || (statSync(seen(foreign)).isDirectory() && cover(foreign))
    },
    // A socket outside is bound in from the machine, so it is the same file there.
    isThrowAway(path) {
      const [inside, outside] = [seen(path), path].map((one) => lstatSync(one, { throwIfNoEntry: false }))
      return isInside(path, base) || inside?.ino !== outside?.ino || inside?.dev !== outside?.dev
    },
    separates: (from, to) =>
      shared.includes(to) || statSync(seen(dirname(from))).dev !== statSync(seen(dirname(to))).dev,
    enter(folder) {
      const isWorkTree = isInside(folder, base) && !isInside(folder, scratch)
      if (isWorkTree) void cover(join(base, folder.slice(base.length + 1).split('/')[0]!))
      else if (writeError(seen(folder)) === 'EROFS') void cover(territoryOf(folder))
    },
    async settle() {
      await Promise.all(realCaches.splice(0).map(cover))
    },
    renew: () => renew([...covers.keys()].filter((folder) => !isInside(folder, base))),
  }
}

/** A copy of the project and HOME at other paths. All else can only be read. */
export function openCopy(layout: Layout, boundary: Boundary): View {
  const { base, shared, packageCaches } = layout
  const mirror = new Mirror(layout)
  const throwAway = [mirror.prefix, mirror.temporary, base]
  const sharedMemory = existsSync('/dev/shm') ? ['/dev/shm'] : []
  const madeInMemory = new Set<string>()
  const isIn = (path: string, folders: string[]): boolean => folders.some((folder) => isInside(path, folder))
  return {
    description: 'a copy of the project and of HOME; Landlock keeps the rest read-only',
    mirror,
    writable: [...throwAway, ...shared, ...packageCaches, ...sharedMemory],
    admits(path) {
      if (isIn(path, [...throwAway, ...shared])) return true
      if (isIn(path, packageCaches)) return boundary.isStarting
      // Semaphores, which Python's multiprocessing needs, have no other place.
      if (isIn(path, sharedMemory))
        return madeInMemory.has(path) || (!existsSync(path) && !!madeInMemory.add(path))
      // What the user could not have made either fails as it always does.
      return !existsSync(path) && writeError(dirname(path)) === 'EACCES'
    },
    isThrowAway: (path) => isIn(path, throwAway),
    separates: (_, to) => shared.includes(to),
    enter() {},
    async settle() {},
    renew: async (changed) => mirror.renew(changed),
  }
}

/** For a machine that is disposable as a whole. */
export const realFiles: View = {
  description: 'the real files',
  admits: () => true,
  isThrowAway: () => true,
  separates: () => false,
  enter() {},
  async settle() {},
  async renew() {},
}
