import { realpathSync } from 'node:fs'
import { join, relative } from 'node:path'
import { parsePatch } from 'diff'
import { GateError } from '../../core/errors.ts'
import type { Launcher } from '../../core/launcher.ts'

const gitTimeoutMs = 60_000

/** A stretch of a file as it is now. Where lines were only removed, it is the gap after line `after`. */
export interface Hunk {
  after: number
  added: string[]
  removed: string[]
}

export interface Changes {
  /** From the config's folder. Untracked files count. */
  files: string[]
  hunksIn(file: string): Promise<Hunk[]>
}

/** How the working tree differs from where it branched off `ref`, as a pull request shows it. */
export async function changesSince(launcher: Launcher, ref: string): Promise<Changes> {
  const git = async (...words: string[]): Promise<string> => {
    const command = ['git', '--literal-pathspecs', ...words]
    const ended = await launcher.run(command, { role: 'tool', timeoutMs: gitTimeoutMs })
    if (ended.code === 0) return ended.stdout
    throw new GateError(
      `--changed is "${ref}", but git ${ended.description}. ${ended.stderr.trim()}\nIn CI, fetch that revision and its history, as with "fetch-depth: 0".`,
    )
  }
  const top = (await git('rev-parse', '--show-toplevel')).trim()
  const commit = (await git('rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`)).trim()
  const base = (await git('merge-base', commit, 'HEAD')).trim()
  const diff = ['diff', '--no-renames', '--no-relative', '--no-ext-diff', '--no-textconv', '--no-color']
  const names =
    (await git(...diff, '--name-only', '-z', base, '--')) +
    (await git('-C', top, 'ls-files', '--others', '--exclude-standard', '-z'))
  const root = realpathSync(launcher.root)
  return {
    files: names.split('\0').flatMap((name) => (name ? relative(root, join(top, name)) : [])),
    async hunksIn(file) {
      const patch = await git(...diff, '--unified=0', '--inter-hunk-context=0', base, '--', file)
      return (parsePatch(patch)[0]?.hunks ?? []).map(({ newStart, lines }) => {
        const marked = (sign: string): string[] =>
          lines.flatMap((line) => (line[0] === sign ? line.slice(1) : []))
        return { after: newStart - 1, added: marked('+'), removed: marked('-') }
      })
    },
  }
}
