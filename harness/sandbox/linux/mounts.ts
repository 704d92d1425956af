import { chmodSync, closeSync, mkdirSync, openSync, readFileSync, statSync } from 'node:fs'
import { isInside, outermost } from '../paths.ts'
import { unixSockets } from './sockets.ts'
import { AT_FDCWD, attempt, call, cString, O_PATH, words } from './syscalls.ts'

const [MS_BIND, MS_REC, MNT_DETACH, AT_RECURSIVE, READ_ONLY] = [0x1000, 0x4000, 2, 0x8000, 1]

const pathOf = (descriptor: number): string => `/proc/self/fd/${descriptor}`

function mountPoints(): string[] {
  const lines = readFileSync('/proc/self/mountinfo', 'utf8').trim().split('\n')
  const unescape = (_: string, octal: string): string => String.fromCharCode(parseInt(octal, 8))
  return lines.map((line) => line.split(' ')[4]!.replace(/\\(\d{3})/g, unescape))
}

function mount(source: string, target: string, type: string, flags: number, options = ''): void {
  call('mount', cString(source), cString(target), cString(type), flags, cString(options))
}

/** The files of a mount namespace of our own: read-only, but for what is shared or covered. */
export class Mounts {
  readonly #layersPath: string
  readonly #overlayOption: string
  #mounted: string[] = []
  #layers = -1

  /** Only the real root may move a folder of the lower layer. Others must keep the overlay's marks in user attributes. */
  constructor(layersPath: string, isRealRoot: boolean) {
    this.#layersPath = layersPath
    this.#overlayOption = isRealRoot ? 'redirect_dir=on' : 'userxattr'
    call('mount_setattr', AT_FDCWD, cString('/'), AT_RECURSIVE, words(READ_ONLY, 0, 0, 0), 32)
  }

  /** Throws every change away. The `shared` paths stay real, and can be written to. */
  renew(shared: readonly string[]): void {
    for (const path of this.#mounted.reverse()) attempt('umount2', cString(path), MNT_DETACH)
    if (this.#layers >= 0) closeSync(this.#layers)
    mount('skillgate', this.#layersPath, 'tmpfs', 0, 'size=25%,mode=700')
    this.#mounted = [this.#layersPath]
    this.#layers = openSync(this.#layersPath, O_PATH)
    // Before Linux 6.6 this fails, and so would making a folder where one was removed.
    if (this.#overlayOption === 'userxattr')
      call('setxattr', cString(this.#layersPath), cString('user.skillgate'), cString(''), 0, 0)
    for (const path of shared) {
      mount(path, path, '', MS_BIND | MS_REC)
      this.#mounted.push(path)
      call('mount_setattr', AT_FDCWD, cString(path), 0, words(0, READ_ONLY, 0, 0), 32)
    }
  }

  /** Lays a copy-on-write layer over a folder. The mounts and sockets in it, which an overlay hides, are put back. */
  cover(folder: string): void {
    const layer = `${pathOf(this.#layers)}/${this.#mounted.length}-${process.hrtime.bigint()}`
    for (const part of ['upper', 'work']) mkdirSync(`${layer}/${part}`, { recursive: true })
    chmodSync(`${layer}/upper`, statSync(folder).mode & 0o7777)
    const hidden = outermost(
      [...mountPoints(), ...unixSockets().map(({ path }) => path)].filter(
        (path) => path !== folder && isInside(path, folder),
      ),
    )
    const [lower, ...sources] = [folder, ...hidden].map((path) => {
      try {
        return openSync(path, O_PATH)
      } catch {
        return undefined
      }
    })
    try {
      const options = `lowerdir=${pathOf(lower ?? -1)},upperdir=${layer}/upper,workdir=${layer}/work`
      mount('skillgate', folder, 'overlay', 0, `${options},${this.#overlayOption}`)
      this.#mounted.push(folder)
      hidden.forEach((path, at) => {
        if (sources[at] !== undefined) mount(pathOf(sources[at]), path, '', MS_BIND | MS_REC)
      })
    } finally {
      for (const descriptor of [lower, ...sources]) if (descriptor !== undefined) closeSync(descriptor)
    }
  }
}
