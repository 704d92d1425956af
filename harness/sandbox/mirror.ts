import {
  accessSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { escapeRegExp } from '../evidence/text.ts'
import type { Layout } from './layout.ts'
import { emptyFolder, isInside, outermost, remove } from './paths.ts'

/** What is copied, nearest to the top first. The rest is linked, so it can be read but not changed. */
interface Budget {
  entries: number
  bytes: number
}

const ofProject: Budget = { entries: 3000, bytes: 512 << 20 }
const ofOtherFolder: Budget = { entries: 300, bytes: 16 << 20 }
const linkedNeighbours = 300
const mostAdopted = 20

const isDependencies = (folder: string): boolean =>
  basename(folder) === 'node_modules' || existsSync(join(folder, 'pyvenv.cfg'))

function allows(path: string, mode: number): boolean {
  try {
    accessSync(path, mode)
    return true
  } catch {
    return false
  }
}

/** A copy of the project and of HOME, each at its real path under one prefix. */
export class Mirror {
  readonly prefix: string
  /** Stands in for the machine's temporary folder. */
  readonly temporary: string
  readonly #layout: Layout
  readonly #areas = new Map<string, Budget>()
  #mapped = /$^/g

  constructor(layout: Layout) {
    const { own, project, home, temporary, named } = layout
    this.#layout = layout
    this.prefix = join(own, 'copy')
    this.temporary = join(own, 'tmp')
    for (const folder of [this.prefix, this.temporary]) mkdirSync(folder)
    this.include(project)
    for (const path of named) {
      const stats = lstatSync(path, { throwIfNoEntry: false })
      const isProgram = stats?.isFile() && allows(path, constants.X_OK)
      const folder = stats?.isDirectory() ? path : dirname(path)
      if (!isProgram && allows(folder, constants.W_OK) && !isInside(path, '/dev'))
        this.include(folder === temporary ? path : folder, ofOtherFolder)
    }
    if (home) this.#add(home, ofOtherFolder)
    for (const folder of layout.adopted) this.#add(folder, ofProject)
  }

  /**
   * Copies, from now on, the linked folder that holds a path which the library tried to write. A package is copied
   * whole, since it finds its data by where its code is. Says whether that may help a library that starts again.
   */
  adopt(path: string): boolean {
    const { adopted, packageCaches, project, home } = this.#layout
    const [, inPackage, modules] = /^((.*\/node_modules)\/(?:@[^/]+\/)?[^/]+)\//.exec(path) ?? []
    const folder = inPackage ?? dirname(path)
    const isLinked = [project, home].some((area) => area && folder !== area && isInside(folder, area))
    const isCache = !inPackage && packageCaches.some((cache) => isInside(path, cache))
    if (!isLinked || isCache || this.#areas.has(folder) || adopted.size >= mostAdopted) return false
    if (!existsSync(this.prefix + folder) || isInside(realpathSync(this.prefix + folder), this.prefix))
      return false
    for (const one of modules ? [folder, join(modules, '.bin')] : [folder]) {
      adopted.add(one)
      this.#add(one, ofProject)
    }
    return true
  }

  /** Copies a folder as well, unless it is in the copy. */
  include(folder: string, budget = ofProject): void {
    const { scratch, shared, base, home } = this.#layout
    const isReal = [scratch, ...shared.filter((path) => path !== base)].some((path) => isInside(folder, path))
    const isCopied = [...this.#areas.keys()].some((area) => area !== home && isInside(folder, area))
    if (!isReal && !isCopied) this.#add(folder, budget)
  }

  /** The text, with the paths of what is copied turned into those of the copy. */
  inward = (text: string): string => text.replace(this.#mapped, (area) => this.prefix + area)
  outward = (text: string): string => text.replaceAll(this.prefix, '')

  /** With the paths that were `changed`, only those are copied again. */
  renew(changed: readonly string[] = [this.prefix]): void {
    emptyFolder(this.temporary)
    const paths = outermost(changed.filter((path) => isInside(path, this.prefix))).map(this.outward)
    const areas = [...this.#areas].sort(([one], [other]) => other.length - one.length)
    const areaOf = (path: string): [string, Budget] | undefined =>
      areas.some(([area]) => isInside(area, path)) ? undefined : areas.find(([area]) => isInside(path, area))
    if (paths.every(areaOf)) {
      for (const path of paths) {
        remove(this.prefix + path)
        this.#copy(...areaOf(path)!, path)
      }
    } else {
      emptyFolder(this.prefix)
      for (const [area, budget] of this.#areas) this.#copy(area, budget)
    }
  }

  #add(area: string, budget: Budget): void {
    if (this.#areas.has(area)) return
    this.#areas.set(area, budget)
    // Programs are installed under HOME, and need not be run from a copy.
    const areas = [...this.#areas.keys()].filter(
      (one) => one !== '/' && (one !== this.#layout.home || one === this.#layout.project),
    )
    const real = [this.#layout.scratch, this.#layout.own].map(escapeRegExp).join('|')
    this.#mapped = new RegExp(
      `(?<![\\w.~-])(?!${real})(?:${areas.map(escapeRegExp).join('|') || '(?!)'})(?![\\w.-])`,
      'g',
    )
    this.#copy(area, budget)
  }

  #copy(area: string, { entries, bytes }: Budget, start = area): void {
    const device = this.#makeWay(area)
    const queue = device === undefined ? [] : [start]
    for (const path of queue) {
      const [stats, copy] = [lstatSync(path, { throwIfNoEntry: false }), this.prefix + path]
      const present = lstatSync(copy, { throwIfNoEntry: false })
      if (!stats || (present && !(present.isDirectory() && (path === area || !this.#areas.has(path)))))
        continue
      const isLinked = path !== area && !present && this.#staysReal(path, stats, device!)
      const names = stats.isDirectory() && !isLinked ? readdirSync(path) : []
      if (stats.isSymbolicLink()) symlinkSync(this.#linkTarget(path, area), copy)
      else if (path.endsWith('/.git/objects')) this.#borrowObjects(path, copy)
      else if (
        isLinked ||
        (stats.isFile() ? stats.size > bytes : names.length > entries && path !== area && !present)
      )
        symlinkSync(path, copy)
      else if (stats.isFile()) {
        bytes -= stats.size
        copyFileSync(path, copy, constants.COPYFILE_FICLONE)
        utimesSync(copy, stats.atime, stats.mtime)
      } else {
        entries -= names.length
        if (!present) mkdirSync(copy, { mode: stats.mode | 0o700 })
        for (const name of names) queue.push(join(path, name))
      }
    }
    if (start === area) this.#linkNeighbours(area)
  }

  /** Makes real folders down to the area, where earlier ones left links. Gives its device, if it exists. */
  #makeWay(area: string): number | undefined {
    const steps = area.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'))
    for (const step of steps.slice(1)) {
      const copy = this.prefix + step
      const wasLink = lstatSync(copy, { throwIfNoEntry: false })?.isSymbolicLink()
      if (wasLink) unlinkSync(copy)
      if (step === area) continue
      mkdirSync(copy, { recursive: true })
      for (const name of wasLink ? readdirSync(step) : []) symlinkSync(join(step, name), join(copy, name))
    }
    return lstatSync(area, { throwIfNoEntry: false })?.dev
  }

  #staysReal(path: string, stats: Stats, device: number): boolean {
    const { shared, packageCaches, own } = this.#layout
    if ([...shared, ...packageCaches, own].includes(path) || !allows(path, constants.R_OK)) return true
    return stats.isDirectory() ? stats.dev !== device || isDependencies(path) : !stats.isFile()
  }

  #linkTarget(link: string, area: string): string {
    const target = readlinkSync(link)
    const whole = resolve(dirname(link), target)
    return !target.startsWith('/') && isInside(whole, area) ? target : this.inward(whole)
  }

  /** Git reads the history from the real folder, and writes new commits to the copy. */
  #borrowObjects(objects: string, copy: string): void {
    mkdirSync(join(copy, 'info'), { recursive: true })
    writeFileSync(join(copy, 'info', 'alternates'), `${objects}\n`)
  }

  /** Imports and `..` reach into the folders above. */
  #linkNeighbours(area: string): void {
    for (let folder = dirname(area); folder !== '/'; folder = dirname(folder)) {
      if (this.#areas.has(folder) || folder === this.#layout.home || !allows(folder, constants.R_OK)) continue
      const names = readdirSync(folder)
      for (const name of names.length > linkedNeighbours
        ? names.filter((one) => /^(?:node_modules|package\.json)$/.test(one))
        : names) {
        const path = join(folder, name)
        if (path !== area && !lstatSync(this.prefix + path, { throwIfNoEntry: false }))
          symlinkSync(path, this.prefix + path)
      }
    }
  }
}
