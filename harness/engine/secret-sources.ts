import { resolve } from 'node:path'
import { forEachLeaf, isObject } from '../core/json.ts'
import type { Settings } from '../core/settings/index.ts'
import { inFiles } from '../secrets/in-files.ts'
import { credentialsIn, inValue, namesSecret, type Found } from '../secrets/in-values.ts'
import { isOneWord, isOpaque } from '../secrets/shapes.ts'
import { splitExport } from '../system/target.ts'
import { commandsIn, isOpenWord, shownTarget, shownWords } from './given-values.ts'
import { SecretStore } from './secrets.ts'

type Written = { [Key in keyof Settings]?: unknown }

/** `--api-key VALUE`, `--token=VALUE`, `TOKEN=VALUE` and `Authorization: VALUE`. */
function* inCommand(words: readonly unknown[], folder: string): Generator<Found> {
  for (const [at, word] of words.entries()) {
    if (typeof word !== 'string') continue
    if (!isOpenWord(word, folder)) yield* inValue('command', word)
    const flag = /^--?(?!-?(?:no|disable|skip)-)([\w-]+)$/.exec(word)?.[1]
    const next = words[at + 1]
    if (flag && typeof next === 'string' && !next.startsWith('--')) yield* credentialsIn(flag, next)
    const [, name, rest = ''] = /^-*([\w-]+)(?:=|: *)(.*)$/s.exec(word) ?? []
    if (name) yield* credentialsIn(name, rest)
    // As in `--env=TOKEN=VALUE`.
    if (name && word.startsWith('-')) yield* inCommand([rest], folder)
  }
}

function* inConfig(part: unknown, key: string, folder: string): Generator<Found> {
  if (typeof part === 'string') {
    if (!isOpenWord(part, folder) || namesSecret(key, part)) yield* inValue(key, part)
  } else if (typeof part === 'number') yield* credentialsIn(key, String(part))
  else if (Array.isArray(part) && typeof part[0] === 'string') yield* inCommand(part, folder)
  else if (Array.isArray(part) || isObject(part))
    for (const [inner, value] of Object.entries(part)) yield* inConfig(value, inner, folder)
}

/** Credentials that the user gives to skills, known by their field, their shape, or the variable that they came from. */
function inArguments(data: unknown): Found[] {
  const variables = Object.entries(process.env).filter(
    ([name, value = '']) => namesSecret(name, value) && !isOneWord(value) && value.length >= 8,
  )
  const found: Found[] = []
  forEachLeaf(data, (leaf, path) => {
    if (typeof leaf !== 'string' || leaf.includes('{{')) return
    const field = String(path.findLast((step) => typeof step === 'string'))
    found.push(...credentialsIn(field, leaf))
    for (const [name, value = ''] of variables)
      if (leaf.includes(value)) found.push({ name, value, sure: true })
    const source = isOpaque(leaf) && Object.keys(process.env).find((name) => process.env[name] === leaf)
    if (source && !leaf.startsWith('/')) found.push({ name: source, value: leaf, sure: true })
  })
  // A skill may rightly answer with what it was given.
  return found.map((one) => ({ ...one, sure: false }))
}

function pathsOf(target: unknown): string[] {
  if (typeof target === 'string') return [splitExport(target).path]
  if (!isObject(target) || !Array.isArray(target.command)) return []
  const cwd = String(target.cwd ?? '.')
  const scripts = target.command.map(String).filter((word) => /\.(?:[cm]?[jt]s|py|rb|php|jar)$/.test(word))
  return [cwd, ...scripts.map((script) => (script.startsWith('/') ? script : `${cwd}/${script}`))]
}

/** The secrets of a config, checked or not: in its variables, headers, commands and cases, and in the library's files. */
export function secretsOf(config: Written): SecretStore {
  const {
    env,
    headers,
    target,
    auth,
    services,
    platforms,
    rollback,
    root,
    customSuites: _code,
    ...rest
  } = config
  const folder = resolve(String(root ?? '.'), String((isObject(target) && target.cwd) || '.'))
  const secrets = new SecretStore()
  const parts = { env, headers, 'target URL': target, auth, services, platforms, rollback }
  const found = [
    ...inArguments(rest),
    ...(typeof root === 'string' ? inFiles(root, pathsOf(target)) : []),
    ...inConfig(parts, '', folder),
  ]
  for (const { name, value, sure } of found) secrets[sure ? 'add' : 'hide'](name, value)
  for (const words of commandsIn(parts)) secrets.replace(words.join(' '), shownWords(words, folder).join(' '))
  if (typeof target === 'string') secrets.replace(target, shownTarget(target))
  return secrets
}
