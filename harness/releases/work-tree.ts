import { existsSync, realpathSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join, relative, resolve } from 'node:path'
import { GateError } from '../core/errors.ts'
import type { Launcher, LaunchOptions } from '../core/launcher.ts'
import { linkInstalled } from './installed.ts'
import { folderBeside } from '../system/reaper.ts'

export interface WorkTree {
  /** Where the config's folder lies in it. */
  root: string
  commit: string
  /** Once the library runs from it, an `operator` changes the files as the library sees them. */
  checkOut(version: 'old' | 'new', role?: 'tool' | 'operator'): Promise<void>
  /** The copy in it of a file of the user's, if it has one of its own. */
  copyOf(file: string): string | undefined
}

const gitTimeoutMs = 120_000

/**
 * A temporary work tree that switches between `ref` and the user's files as they are now, committed or not.
 * Both versions take turns in one place, as on a server, so files that one writes beside itself reach the other.
 * It has an index of its own: the user's files, index, branches and hooks are left alone. `setting` is where
 * the user gave the ref.
 */
export async function openWorkTree(launcher: Launcher, ref: string, setting: string): Promise<WorkTree> {
  const folder = realpathSync(folderBeside(launcher.scratch, 'release'))
  const home = launcher.root
  const git = async (words: string[], index?: string, options: LaunchOptions = {}): Promise<string> => {
    const env = index ? { GIT_INDEX_FILE: join(folder, index) } : {}
    const ended = await launcher.run(['git', ...words], {
      role: 'tool',
      cwd: home,
      ...options,
      env,
      timeoutMs: gitTimeoutMs,
    })
    if (ended.code !== 0)
      throw new GateError(`${setting} is "${ref}", but git ${ended.description}. ${ended.stderr}`.trim())
    return ended.stdout.trim()
  }

  const top = await git(['rev-parse', '--show-toplevel'])
  const prefix = await git(['rev-parse', '--show-prefix'])
  const commit = await git(['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`]).catch(
    async (error: Error) => {
      const isShallow = (await git(['rev-parse', '--is-shallow-repository'])) === 'true'
      throw isShallow
        ? new GateError(`${error.message}\nThis clone is shallow. On GitHub, check out with fetch-depth: 0.`)
        : error
    },
  )
  const writeNew = async (): Promise<string> => {
    await git(['read-tree', 'HEAD'], 'new.index')
    await git(['add', '--all'], 'new.index', { cwd: top })
    return git(['write-tree'], 'new.index')
  }

  const tree = join(folder, 'tree')
  const root = resolve(tree, prefix)
  await mkdir(tree)
  return {
    root,
    commit,
    copyOf(file) {
      if (!existsSync(file)) return undefined
      const inside = relative(top, realpathSync(file))
      const copy = join(tree, inside)
      return !inside.startsWith('../') && existsSync(copy) && realpathSync(copy) === copy ? copy : undefined
    },
    async checkOut(version, role = 'tool') {
      const wanted = version === 'old' ? commit : await writeNew()
      await git([`--work-tree=${tree}`, 'read-tree', '-u', '--reset', wanted], 'tree.index', {
        cwd: top,
        role,
      })
      if (!existsSync(root)) throw new GateError(`${setting} is "${ref}", which has no folder ${prefix}.`)
      if (role === 'tool') linkInstalled(top, tree, resolve(top, prefix))
    },
  }
}
