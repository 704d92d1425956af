import { realpathSync } from 'node:fs'
import { homedir, hostname, tmpdir } from 'node:os'
import { basename, dirname } from 'node:path'
import { forEachLeaf, isObject, mapStrings } from '../../../harness/core/json.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { escapeRegExp } from '../../../harness/evidence/text.ts'
import { packageFile } from '../../../harness/system/files.ts'

/** As `mapStrings`, property names included. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === 'string') return change(value) as Value
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as Value
  if (!isObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [change(key), mapTexts(item, change)]),
  ) as Value
}

/** Turns what belongs to this machine and this run into placeholders, and back. */
export interface Portability {
  contract<Value>(value: Value): Value
  expand<Value>(value: Value): Value
  /** Whether a contracted value still holds a piece of this run's folder, as after a change of case. */
  isLocal(value: unknown): boolean
}

const installed = /(?<![\w.}:/])\/[^\s"']*\/(site-packages|node_modules)(?=\/)/g

function portPlaceholders({ settings: { target, env, services, platforms, cases } }: SuiteContext): string[] {
  const found: string[] = []
  forEachLeaf([target, env, services, platforms, cases], (leaf) => {
    if (typeof leaf === 'string') found.push(...(leaf.match(/\{port:[\w-]+\}/g) ?? []))
  })
  return found
}

/** `root` is the checkout from which the library runs. */
export function portabilityOf(context: SuiteContext, root: string): Portability {
  const { launcher, secrets, settings } = context
  // Of two placeholders for one text, the later counts.
  const names = new Map<string, string>([
    [homedir(), '{home}'],
    [realpathSync(tmpdir()), '/tmp'],
    [dirname(launcher.scratch), '{run}'],
    [packageFile(), '{skillgate}'],
    ...[settings.root, root]
      .flatMap((path) => [path, realpathSync(path)])
      .map((path) => [path, '{root}'] as const),
    [launcher.scratch, '{scratch}'],
    [basename(dirname(launcher.scratch)), '{run-name}'],
    ...portPlaceholders(context).map((name) => [`:${launcher.expand(name)}`, `:${name}`] as const),
  ])
  names.delete('/')
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length)
  const sources = longestFirst.map((text) => (text[0] === '/' ? '(?<![\\w}.-])' : '') + escapeRegExp(text))
  const local = new RegExp(`(?:${sources.join('|')})(?![\\w-])`, 'g')
  const real: Record<string, string> = {
    '{home}': homedir(),
    '{root}': root,
  }
  const token = basename(dirname(launcher.scratch)).slice(-6).toLowerCase()
  return {
    isLocal: (value) => [token, '{run'].some((piece) => JSON.stringify(value)?.toLowerCase().includes(piece)),
    contract: (value) =>
      mapTexts(value, (text) =>
        secrets
          .mask(text)
          .replace(installed, '{$1}')
          .replace(local, (found) => names.get(found)!),
      ),
    expand: (value) =>
      mapStrings(value, (text) => launcher.expand(text).replace(/\{[\w-]+\}/g, (name) => real[name] ?? name)),
  }
}

/** For a pattern: masks the names of the machine and the user, and Node's version. A short name may be any word. */
export function withoutMachine<Value>(pattern: Value): Value {
  const own = [hostname(), process.env.USER ?? basename(homedir())]
  const names = [process.versions.node, ...own.filter((name) => name.length > 5 && name !== 'localhost')]
  const whole = new RegExp(`(?<![\\w-])v?(?:${names.map(escapeRegExp).join('|')})(?![\\w-])`, 'g')
  return mapStrings(pattern, (text) =>
    text && own.includes(text) ? '{word}' : text.replace(whole, '{word}'),
  )
}
