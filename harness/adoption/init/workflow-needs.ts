// What a config needs from the machine that runs it.
import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { readConfig, type WrittenConfig } from '../../config/read.ts'
import { isObject, valueAt } from '../../core/json.ts'
import { isUrl, splitExport } from '../../system/target.ts'
import { textOf } from './candidate.ts'

export interface Needs {
  /** The words that name the library: its file, or its command. */
  words: string[]
  /** Where those words start. */
  cwd: string
  /** The folders in which its manifests may be, nearest first. */
  folders: string[]
  isUrl: boolean
  build?: string[]
  /** Variables without which it does not run. */
  variables: string[]
  usesJudge: boolean
}

/** One with a fallback, as in `process.env.URL ?? '…'`, is not needed. */
const readVariable = /process\.env(?:\.(\w+)\b|\[['"](\w+)['"]\])(?!\s*(?:\?|\|\||&&|[=!]=))/g
const setByRunner =
  /^(?:CI|HOME|PATH|USER|PWD|LANG|TMPDIR|NODE_ENV|RUNNER_\w+|GITHUB_(?!\w*(?:TOKEN|KEY|SECRET|PAT$))\w+)$/

function ancestors(path: string, top: string): string[] {
  return `${path}/`.startsWith(`${top}/`) && path !== top ? [path, ...ancestors(dirname(path), top)] : []
}

function variablesOf(source: string, env: unknown): string[] {
  const passedOn = Object.entries(isObject(env) ? env : {})
    .filter(
      ([name, value]) =>
        value === (process.env[name] ?? null) &&
        !new RegExp(`\\b${name.replace(/\W/g, '')}(?:=|["']?:)`).test(source),
    )
    .map(([name]) => name)
  const read = Array.from(source.matchAll(readVariable), ([, dotted, quoted]) => (dotted ?? quoted)!)
  return [...new Set([...passedOn, ...read])].filter(
    (name) => /^[a-z_]\w*$/i.test(name) && !setByRunner.test(name),
  )
}

/** A config that cannot be read needs nothing that we know of. */
export async function needsOf(root: string, repository: string): Promise<Needs> {
  const config: Partial<WrittenConfig> = await readConfig({ root, overrides: {} }).catch(() => ({}))
  const { target, env, regression } = config.merged ?? {}
  const source = config.configFile ? textOf(config.configFile).replace(/^\s*(?:\/\/|#).*/gm, '') : ''
  const words =
    typeof target === 'string'
      ? [splitExport(target).path]
      : [valueAt(target, ['command']) ?? []].flat().map(String)
  const cwd = resolve(root, String(valueAt(target, ['cwd']) ?? '.'))
  const paths = [...words, String(valueAt(env, ['PYTHONPATH']) ?? '.')].map((word) => resolve(cwd, word))
  const folders = [...paths.filter((path) => existsSync(dirname(path))), cwd, root].flatMap((path) =>
    ancestors(path, repository),
  )
  const build = valueAt(regression, ['build'])
  return {
    words,
    cwd,
    folders: [...new Set([...folders.toSorted((one, other) => other.length - one.length), repository])],
    isUrl: typeof target === 'string' && isUrl(target),
    build: Array.isArray(build) ? build.map(String) : undefined,
    variables: variablesOf(source, env),
    usesJudge: /\bjudge["']?:/.test(source),
  }
}
