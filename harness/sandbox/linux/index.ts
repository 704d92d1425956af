import { existsSync, lstatSync, readFileSync } from 'node:fs'
import type { Backend } from '../backend.ts'
import type { Boundary } from '../boundary.ts'
import type { Layout } from '../layout.ts'
import { isInside } from '../paths.ts'
import { Announcements } from './announcements.ts'
import { Connections } from './connections.ts'
import { fileHandlers, harmlessDevices } from './files.ts'
import { Keeper } from './keeper-link.ts'
import { answerTraps } from './notifications.ts'
import { ProcessTree } from './processes.ts'
import type { Syscall } from './syscalls.ts'
import { openCopy, openOverlays, realFiles, type View } from './views.ts'

const idMap = '/proc/self/uid_map'
const mostRestored = 1000
const asRoot = ['unshare', '--mount']
const asUser = ['unshare', '--user', '--map-current-user', '--keep-caps', '--mount']
/** The root of a rootless container is not. */
const isRealRoot = /^\s*0\s+0\s+4294967295\s*$/.test(
  existsSync(idMap) ? readFileSync(idMap, 'utf8') : '0 0 4294967295',
)
/** Those that this machine has not refused yet. */
const namespaceCommands = new Set(process.getuid?.() === 0 ? [asRoot, asUser] : [asUser])

/** Of the real machine: one that a call has made is only data. */
function isProgram(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  return Boolean(stats?.isFile() && (stats.mode & 0o100 || /\.(?:[cm]?[jt]s|py|so|node|jar)$/.test(path)))
}

async function openView(layout: Layout, boundary: Boundary): Promise<[Keeper, View]> {
  if (boundary.disposables.isWholeMachine) return [new Keeper([]), realFiles]
  for (const command of namespaceCommands) {
    const keeper = new Keeper(command)
    try {
      return [keeper, await openOverlays(keeper, layout, command === asRoot && isRealRoot)]
    } catch {
      if (keeper.hasEnded) namespaceCommands.delete(command)
      await keeper.close()
    }
  }
  // Started first, so that it loads while the files are copied.
  const keeper = new Keeper([])
  try {
    return [keeper, openCopy(layout, boundary)]
  } catch (error) {
    await keeper.close()
    throw error
  }
}

/** Contains processes with a seccomp filter whose calls we answer, over overlays or else a copy under Landlock. */
export async function openLinux(layout: Layout, boundary: Boundary): Promise<Backend> {
  const [keeper, view] = await openView(layout, boundary)
  const { scratch, compileCache } = layout
  const processes = new ProcessTree(keeper)
  const connections = new Connections({ boundary, processes, isThrowAway: view.isThrowAway })
  const files = new Announcements(keeper.pid)
  const workFolders = new Set<string>()
  const besideScratch = (path: string): string => path.slice(scratch.length).split('/')[0]!
  /** What the preloads write. A work tree lies beside `{scratch}` too, but is the library's. */
  const isOurs = (path: string): boolean =>
    (path.startsWith(`${scratch}.`) && !workFolders.has(besideScratch(path))) ||
    (compileCache !== undefined && isInside(path, compileCache))
  const changed = new Set<string>()
  let changesSinceLoss = 0

  function touch(path: string, thread: number, opened: boolean): void {
    if (isOurs(path)) return
    if (!isInside(path, scratch)) {
      if (changed.size <= mostRestored) changed.add(path)
      changesSinceLoss = boundary.lostOwnCode ? changesSinceLoss + 1 : 0
      // A deploy command is meant to replace the code. What it left running has no role any more.
      const isLibrarys = processes.roleOf(thread) === 'library'
      boundary.lostOwnCode ||=
        boundary.isSealed && isLibrarys && isProgram(view.mirror?.outward(path) ?? path)
    }
    // A database's own files say nothing that its answers do not.
    if (processes.roleOf(thread) !== 'service') files.announce(path, thread, opened)
  }

  /** A skill that empties the project would take longer over its dependencies than a call may. */
  const admits: View['admits'] = (path) =>
    !(boundary.lostOwnCode && changesSinceLoss > 1000) && view.admits(path)

  const handlers = {
    ...fileHandlers({ ...view, boundary, keeper: keeper.pid, scratch, touch, admits }),
    ...connections.handlers,
    ...processes.handlers(boundary),
  }
  try {
    const writable = view.writable?.concat(harmlessDevices)
    await keeper.ask('confine', Object.keys(handlers) as Syscall[], writable ?? null)
  } catch (error) {
    await keeper.close()
    throw error
  }
  const stopAnswering = answerTraps(keeper.takeListener(), handlers, (pid) => keeper.introductions(pid))

  return {
    description: `Files: ${view.description}. Connections and signals: a seccomp filter.`,
    mirror: view.mirror,
    files,
    spawn(program, args, options) {
      if (options.cwd.startsWith(`${scratch}.`)) workFolders.add(besideScratch(options.cwd))
      view.enter(options.cwd)
      return keeper.spawn(program, args, options)
    },
    owns: (port) => connections.owns(port),
    hasListened: () => connections.hasListened,
    heldSocket: () => connections.heldSocket(),
    settle: view.settle,
    async renew() {
      await processes.endOrphans()
      connections.forget()
      if (changed.size > 0) await view.renew(changed.size > mostRestored ? undefined : [...changed])
      changed.clear()
    },
    touchCanaries: async (file, port) => void (await keeper.ask('touchCanaries', file, port)),
    async close() {
      await processes.endOrphans().catch(() => {})
      connections.forget()
      stopAnswering()
      await keeper.close()
    },
  }
}
