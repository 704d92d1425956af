import { relative, resolve } from 'node:path'
import { stringify } from 'yaml'
import { mapStrings, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import type { SuiteContext } from '../../core/suite.ts'
import { looksDestructive } from '../../inference/effects.ts'
import { printable } from '../../evidence/text.ts'
import { inValue } from '../../secrets/in-values.ts'
import { schemaReference } from '../schemas.ts'
import type { Target } from './candidate.ts'
import { standInUrl } from './stand-ins.ts'

export const casesFile = 'skillgate.cases.yaml'
/** Every other flag goes into the config as it was given. */
const notCarried = new Set(['target', 'allow', 'env', 'cases', 'out', 'lock', 'shard'])
const maxListed = 20
const maxExamples = 5

/** A name from a library as a string in source code. Line separators would end a comment. */
const literal = (value: unknown): string =>
  printable(JSON.stringify(value)).replace(
    /[\u2028\u2029]/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16)}`,
  )

/** In `env`, a bare name passes the variable on. That keeps out of the config whatever may be a credential. */
export function envEntries(given: unknown): string[] {
  return (Array.isArray(given) ? given : []).map((entry: string) => {
    const [, name = entry, value] = /^([^=]+)=(.*)$/s.exec(entry) ?? []
    return value !== undefined && !inValue(name, value).next().done ? name : entry
  })
}

/** A setting as source code. A config is committed, so a secret in it is read from the environment. */
function sourceOf(value: unknown, { secrets }: SuiteContext): string {
  const masked = mapStrings(value, (text) => secrets.mask(text))
  const variableOf = (name: string): string => `process.env.${name.toUpperCase().replace(/^\d|\W/g, '_')}`
  return literal(masked).replace(/\[secret ([\w -]+)\]/g, (_, name: string) => `" + ${variableOf(name)} + "`)
}

/**
 * A config under which nothing may be called would give no verdict. There alone, and only if the library is contained,
 * the skills that do not look destructive are allowed for the user.
 */
export function allowedAtFirst({ library, containment, settings }: SuiteContext): Skill[] {
  const isHeld = !containment.lack && library.pids().length > 0 && settings.disposable.length === 0
  if (!isHeld || !library.abilities.call || library.callable.length > 0) return []
  return library.skills.filter((skill) => !skill.disabled && !looksDestructive(skill))
}

/** A name stands for itself alone in a list of globs. */
const globOf = (name: string): string => name.replace(/[\\*?!()[\]{}+@|]/g, '\\$&')

export function configText(
  given: JsonObject,
  own: JsonObject & { env: string[] },
  context: SuiteContext,
): string {
  const { library, settings } = context
  const target = settings.target as Target
  const cwd =
    typeof target === 'string' ? '' : relative(settings.root, resolve(settings.root, target.cwd ?? '.'))
  const env = [...own.env.map(literal), ...envEntries(given.env).map((entry) => sourceOf(entry, context))]
  // An address that we made up needs answers that are made up too.
  const upstreams = own.env.some((entry) => entry.endsWith(`=${standInUrl}`)) ? { upstreams: standInUrl } : {}
  const allowed = new Set(allowedAtFirst(context))
  const waiting = library.abilities.call
    ? library.skills.filter(
        (skill) => !skill.disabled && !library.callable.includes(skill) && !allowed.has(skill),
      )
    : []
  const line = (skill: Skill): string =>
    `    // ${literal(skill.name)},${looksDestructive(skill) ? ' // looks destructive' : ''}`
  const allow = [
    '  // Each allowed skill gets hundreds of calls. List only those that are safe to call on test data.',
    '  allow: [',
    ...settings.allow.map((glob) => `    ${literal(glob)},`),
    ...[...allowed].map(({ name }) => `    ${literal(globOf(name))},`),
    ...waiting.slice(0, maxListed).map(line),
    ...(waiting.length > maxListed ? [`    // "*", // these and ${waiting.length - maxListed} more`] : []),
    '  ],',
  ]
  return [
    "import type { Config } from 'skillgate'",
    '',
    'export default {',
    `  target: ${typeof target === 'string' ? sourceOf(target, context) : `{ command: ${sourceOf(target.command, context)}${cwd && `, cwd: ${literal(cwd)}`}${target.url ? `, url: ${literal(target.url)}` : ''} }`},`,
    ...Object.entries({ ...upstreams, ...own, ...given }).flatMap(([key, value]) =>
      notCarried.has(key) ? [] : `  ${key}: ${sourceOf(value, context)},`,
    ),
    ...(env.length > 0 ? ['  env: [', ...env.map((entry) => `    ${entry},`), '  ],'] : []),
    ...(waiting.length + allowed.size + settings.allow.length > 0 ? allow : []),
    ...(library.abilities.call ? [`  cases: ${literal(casesFile)},`] : []),
    ...(library.abilities.call && env.length === 0 ? ['  // env: { DATA_DIR: "{scratch}" },'] : []),
    '} satisfies Config',
    '',
  ].join('\n')
}

/** A case lets its call through, so those for skills that are not yet allowed are comments. */
export function casesText(context: SuiteContext): string {
  const { library, launcher } = context
  const examples = [...new Set([...library.callable, ...library.skills])]
    .filter(({ disabled }) => !disabled)
    .slice(0, maxExamples)
    .map((skill) => {
      const args = mapStrings(context.inputs(skill).minimal() ?? {}, (text) =>
        text.replaceAll(launcher.scratch, '{scratch}'),
      )
      const text = stringify([{ skill: skill.name, args }])
      return library.callable.includes(skill) ? `${text}  # expect: ok\n` : text.replace(/^(?=.)/gm, '# ')
    })
  return [
    `# yaml-language-server: $schema=${schemaReference('cases')}`,
    '# Calls that matter to you. They run first, and the fuzzer builds on those that succeed.',
    '# Put in real values, then say what you expect: ok, refused, or { contains: TEXT }.',
    '',
    ...examples,
  ].join('\n')
}
