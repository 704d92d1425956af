import { existsSync } from 'node:fs'
import { mkdir, symlink } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { GateError } from '../../harness/core/errors.ts'
import type { Launcher } from '../../harness/core/launcher.ts'

export interface WorkTree {
  /** Where the config's folder lies in it. */
  root: string
  checkOut(version: 'old' | 'new'): Promise<void>
}

const gitTimeoutMs = 120_000
/** Installed packages, which git does not hold. Both versions use those of the working tree. */
const installed = ['node_modules', '.venv', 'venv']

/** Links them in at each level from the config's folder up to the repository's parent. */
async function linkInstalled(from: string, to: string, levels: number): Promise<void> {
  for (const name of installed) {
    if (existsSync(join(from, name)) && !existsSync(join(to, name)))
      await symlink(join(from, name), join(to, name))
  }
  if (levels > 0) await linkInstalled(dirname(from), dirname(to), levels - 1)
}

/**
 * A work tree in `folder` that switches between `ref` and the user's files as they are now, committed or not.
 * Both versions take turns in one place, as on a server, so files that one writes beside itself reach the other.
 * It has an index of its own: the user's files, index, branches and hooks are left alone.
 */
export async function openWorkTree(launcher: Launcher, ref: string, folder: string): Promise<WorkTree> {
  const home = launcher.root
  const git = async (words: string[], index?: string, cwd = home): Promise<string> => {
    const env = index ? { GIT_INDEX_FILE: join(folder, index) } : {}
    const ended = await launcher.run(['git', ...words], { role: 'tool', cwd, env, timeoutMs: gitTimeoutMs })
    if (ended.code !== 0)
      throw new GateError(`rollback.from is "${ref}", but git ${ended.description}. ${ended.stderr}`.trim())
    return ended.stdout.trim()
  }

  const top = await git(['rev-parse', '--show-toplevel'])
  const prefix = await git(['rev-parse', '--show-prefix'])
  const commit = await git(['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`])
  await git(['read-tree', 'HEAD'], 'new.index')
  await git(['add', '--all'], 'new.index', top)
  const trees = { old: commit, new: await git(['write-tree'], 'new.index') }

  const tree = join(folder, 'tree')
  const root = resolve(tree, prefix)
  await mkdir(tree)
  return {
    root,
    async checkOut(version) {
      await git([`--work-tree=${tree}`, 'read-tree', '-u', '--reset', trees[version]], 'tree.index', top)
      if (!existsSync(root)) throw new GateError(`rollback.from is "${ref}", which has no folder ${prefix}.`)
      await linkInstalled(home, root, prefix.split('/').length)
    },
  }
}
