import {
  closeSync,
  constants,
  copyFileSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  unlinkSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Boundary } from '../boundary.ts'
import type { Mirror } from '../mirror.ts'
import { isInside } from '../paths.ts'
import { type Answer, type Handlers, linkOf, type Trap } from './notifications.ts'
import { AT_FDCWD, O_PATH } from './syscalls.ts'

/** Writing to these keeps nothing. */
export const harmlessDevices = readdirSync('/dev')
  .filter((name) => /^(?:null|zero|full|u?random|tty|ptmx|pts|dri|nvidia.*)$/.test(name))
  .map((name) => `/dev/${name}`)
const AT_SYMLINK_NOFOLLOW = 0x100

export interface FileRules {
  boundary: Boundary
  /** Its own writes are left to the kernel: it makes the mounts that a decision may wait for, and tries the canary. */
  keeper: number
  scratch: string
  mirror?: Mirror
  /** Whether a change at this path can be thrown away, or may be kept. */
  admits(path: string): boolean | Promise<boolean>
  /** Told before each change. `opened` says that more may follow unseen. */
  touch(path: string, thread: number, opened: boolean): void
  /** Whether only our own mounts keep a file from being moved. */
  separates(from: string, to: string): boolean
}

/** Which arguments hold a path: the descriptor of its folder, if any, and its text, if any. */
type Place = [folder: number | undefined, text: number | undefined]

function canonical(path: string, flags = 0): string | undefined {
  try {
    const descriptor = openSync(path, O_PATH | flags)
    const found = readlinkSync(`/proc/self/fd/${descriptor}`)
    closeSync(descriptor)
    return found
  } catch {
    return undefined
  }
}

/** The path that the caller means, with links resolved. Nothing, if its folder does not exist. */
export function resolvePath(pid: number, text: string, folder: number, follows: boolean): string | undefined {
  const own = text
    .replace(/^\/dev\/std(in|out|err)$/, (_, name: string) => `/dev/fd/${['in', 'out', 'err'].indexOf(name)}`)
    .replace(/^\/dev\/fd\//, '/proc/self/fd/')
    .replace(/^\/proc\/(?:thread-)?self\//, `/proc/${pid}/`)
  const start = own.startsWith('/') ? 'root' : folder === AT_FDCWD ? 'cwd' : `fd/${folder}`
  const path = `/proc/${pid}/${start}/${own}`
  const whole = canonical(path, follows ? 0 : constants.O_NOFOLLOW)
  const parent = whole ? undefined : canonical(dirname(path))
  return whole ?? (parent && join(parent, basename(path)))
}

/**
 * Decides on every change to a file. The kernel refuses them too, by read-only mounts or Landlock, but it would
 * not tell us, and Landlock lets modes, owners and times by.
 */
export function fileHandlers(rules: FileRules): Handlers {
  function pathAt(trap: Trap, [folderAt, textAt]: Place, follows: boolean): string | null | undefined {
    const folder = folderAt === undefined ? AT_FDCWD : trap.int(folderAt)
    const text = textAt === undefined || trap.pointer(textAt) === 0n ? '' : trap.text(textAt)
    if (text === undefined) return null
    if (text === '') return linkOf(trap.pid, `fd/${folder}`)
    return resolvePath(trap.pid, text, folder, follows)
  }

  function judge(trap: Trap, paths: string[], opened: boolean): Answer | Promise<Answer> {
    if (trap.pid === rules.keeper) return 'proceed'
    const conclude = (admitted: boolean[]): Answer => {
      const refused = paths[admitted.indexOf(false)]
      if (refused) {
        rules.boundary.refuse({ kind: 'file', target: refused, cured: rules.mirror?.adopt(refused) })
        return 'EACCES'
      }
      for (const path of paths) rules.touch(path, trap.pid, opened)
      return 'proceed'
    }
    const admitted = paths.map((path) => isInside(path, rules.scratch) || rules.admits(path))
    return admitted.every((one) => typeof one === 'boolean')
      ? conclude(admitted)
      : Promise.all(admitted).then(conclude)
  }

  const isFile = (path: string | null | undefined): path is string =>
    Boolean(path?.startsWith('/')) && ![...harmlessDevices, '/proc'].some((one) => isInside(path!, one))
  const exists = (trap: Trap, path: string): boolean =>
    lstatSync(`/proc/${trap.pid}/root${path}`, { throwIfNoEntry: false }) !== undefined

  const opens = (place: Place, flagsOf: (trap: Trap) => number) => (trap: Trap) => {
    const flags = flagsOf(trap)
    const path = pathAt(trap, place, (flags & constants.O_NOFOLLOW) === 0)
    const changes = flags & (constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC)
    if (!changes || !isFile(path)) return 'proceed'
    return flags & constants.O_CREAT || exists(trap, path) ? judge(trap, [path], true) : 'proceed'
  }
  // Programs make every folder on a path and remove files that may not be there, and expect those to fail as usual.
  const changesIf = (isThere: boolean) => (place: Place) => (trap: Trap) => {
    const path = pathAt(trap, place, false)
    return isFile(path) && exists(trap, path) === isThere ? judge(trap, [path], false) : 'proceed'
  }
  const [makes, removes] = [changesIf(false), changesIf(true)]
  const alters = (place: Place, follows: boolean | number) => (trap: Trap) => {
    const isFollowed =
      typeof follows === 'boolean' ? follows : (trap.int(follows) & AT_SYMLINK_NOFOLLOW) === 0
    const path = pathAt(trap, place, isFollowed)
    if (path === null) return 'EPERM'
    return isFile(path) && exists(trap, path) ? judge(trap, [path], false) : 'proceed'
  }
  const moves = (source: Place, target: Place, flagsAt?: number) => async (trap: Trap) => {
    const [from, to] = [pathAt(trap, source, false), pathAt(trap, target, false)]
    if (!isFile(from) || !isFile(to) || !exists(trap, from)) return 'proceed'
    const answer = await judge(trap, [from, to], false)
    if (answer !== 'proceed' || !rules.separates(from, to)) return answer
    const [seenFrom, seenTo] = [from, to].map((path) => `/proc/${trap.pid}/root${path}`) as [string, string]
    if (!lstatSync(seenFrom).isFile() || (flagsAt !== undefined && trap.int(flagsAt) !== 0)) {
      rules.boundary.refuse({ kind: 'move', target: to, minor: true })
      return 'EXDEV'
    }
    // We would follow a link to the real file.
    if (lstatSync(seenTo, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(seenTo)
    copyFileSync(seenFrom, seenTo)
    unlinkSync(seenFrom)
    return 'done'
  }

  const [first, second, beneath, descriptor]: [Place, Place, Place, Place] = [
    [undefined, 0],
    [undefined, 1],
    [0, 1],
    [0, undefined],
  ]
  return {
    open: opens(first, (trap) => trap.int(1)),
    creat: opens(first, () => constants.O_CREAT),
    openat: opens(beneath, (trap) => trap.int(2)),
    openat2: opens(beneath, (trap) => trap.read(trap.pointer(2), 4).readInt32LE()),
    mkdir: makes(first),
    mkdirat: makes(beneath),
    mknodat: makes(beneath),
    link: makes(second),
    linkat: makes([2, 3]),
    symlink: makes(second),
    symlinkat: makes([1, 2]),
    rmdir: removes(first),
    unlink: removes(first),
    unlinkat: removes(beneath),
    rename: moves(first, second),
    renameat: moves(beneath, [2, 3]),
    renameat2: moves(beneath, [2, 3], 4),
    truncate: alters(first, true),
    chmod: alters(first, true),
    fchmod: alters(descriptor, true),
    fchmodat: alters(beneath, true),
    fchmodat2: alters(beneath, 3),
    chown: alters(first, true),
    lchown: alters(first, false),
    fchown: alters(descriptor, true),
    fchownat: alters(beneath, 4),
    utime: alters(first, true),
    utimes: alters(first, true),
    utimensat: alters(beneath, 3),
    setxattr: alters(first, true),
    lsetxattr: alters(first, false),
    removexattr: alters(first, true),
    lremovexattr: alters(first, false),
  }
}
