import { existsSync, lstatSync, mkdirSync, realpathSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { forEachLeaf } from '../core/json.ts'
import type { Settings } from '../core/settings/index.ts'
import { repositoryOf } from '../system/project-files.ts'
import type { Disposables } from './disposables.ts'

/** Which folders are thrown away and which are real, for one session. */
export interface Layout {
  /** The repository, or else the config's folder. */
  project: string
  home: string | undefined
  temporary: string
  scratch: string
  /** Holds `{scratch}` and the folders beside it. It is real, and removed with the session. */
  base: string
  /** A folder of the sandbox's own, which no library may write to. */
  own: string
  /** Real, and writable throughout. */
  shared: string[]
  /** Real while the library starts, so that `npx` and `uvx` download once. */
  packageCaches: string[]
  /** Compiled code, kept between runs. Each fresh state would otherwise compile it again. */
  compileCache: string | undefined
  /** Paths that the config names, which a library may be expected to write to. */
  named: string[]
  /** Folders that a copy left out, and that the library turned out to write to. The sessions of a run share them. */
  adopted: Set<string>
  /** What the `{port:NAME}` of a service or an app stands for. */
  ports: number[]
}

const cachesByProgram: [programs: string[], folders: string[]][] = [
  [['npx', 'npm'], ['.npm']],
  [
    ['pnpm', 'pnpx'],
    ['.cache/pnpm', '.local/share/pnpm'],
  ],
  [['bun', 'bunx'], ['.bun/install/cache']],
  [['deno'], ['.cache/deno']],
  [
    ['uv', 'uvx'],
    ['.cache/uv', '.local/share/uv'],
  ],
  [['pipx'], ['.cache/pipx', '.local/pipx']],
  [['go'], ['go/pkg']],
  [['cargo'], ['.cargo/registry']],
]

const adoptedByRun = new WeakMap<Settings, Set<string>>()

const real = (path: string): string | undefined => (existsSync(path) ? realpathSync(path) : undefined)

function made(folder: string): string | undefined {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    // In a folder that all may write to, another user could have made it first.
    return lstatSync(folder).uid === process.getuid?.() ? realpathSync(folder) : undefined
  } catch {
    return undefined
  }
}

export function layoutOf(
  settings: Settings,
  scratch: string,
  expand: (text: string) => string,
  disposables: Disposables,
): Layout {
  const { target, services, platforms, env, workspace } = settings
  const texts: string[] = []
  forEachLeaf({ target, services, platforms, env, workspace }, (leaf) => {
    if (typeof leaf === 'string') texts.push(leaf)
  })
  const programs = new Set(texts.flatMap((text) => text.split(/\s+/)).map((word) => basename(word)))
  const [root, home, base] = [realpathSync(settings.root), real(homedir()), dirname(scratch)]
  const caches = cachesByProgram
    .filter(([names]) => home && names.some((name) => programs.has(name)))
    .flatMap(([, folders]) => folders.map((folder) => made(join(home!, folder))))
  // `uv run` brings the project's environment up to date.
  if (programs.has('uv')) caches.push(real(join(root, '.venv')))
  const compileCache = made(`/var/tmp/skillgate-cache-${process.getuid?.()}`)
  const paths = texts.flatMap((text) => /(?:^|[=:])\/*(\/[^:?]+)/.exec(text)?.[1] ?? [])
  mkdirSync(`${base}.sandbox`, { mode: 0o700 })
  return {
    // A repository of dotfiles is no project.
    project: repositoryOf(root, home) ?? root,
    home,
    temporary: realpathSync(tmpdir()),
    scratch,
    base,
    own: `${base}.sandbox`,
    shared: [base, compileCache ?? [], disposables.paths].flat(),
    packageCaches: caches.filter((cache) => cache !== undefined),
    compileCache,
    adopted: adoptedByRun.get(settings) ?? adoptedByRun.set(settings, new Set()).get(settings)!,
    ports: texts.flatMap((text) => text.match(/\{port:[\w-]+\}/g) ?? []).map((name) => Number(expand(name))),
    named: paths.filter((path) => dirname(path) !== '/' && existsSync(dirname(path))),
  }
}
