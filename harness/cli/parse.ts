import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { GateError, messageOf } from '../core/errors.ts'
import { withValueAt, type JsonObject } from '../core/json.ts'
import { didYouMean } from '../evidence/did-you-mean.ts'
import { unknownOption } from '../lexicon/machine/node.ts'
import { isUrl } from '../system/target.ts'
import type { Command, Flag, Invocation } from './command.ts'
import { gateFlags, nameOf } from './flags.ts'

/** A command's own flag takes the place of a shared one with its name. */
export function flagsOf({ gate, flags = [] }: Command): Flag[] {
  return [
    ...flags,
    ...(gate ? gateFlags.filter((shared) => !flags.some((own) => nameOf(own) === nameOf(shared))) : []),
  ]
}

function readHeader(text: string): [string, string] {
  const [, name, value] = /^\s*([\w-]+)\s*:(.*)$/s.exec(text) ?? []
  if (name === undefined || value === undefined)
    throw new GateError("--header takes a name, a colon and a value, as in --header 'X-Team: blue'.")
  return [name, value.trim()]
}

function readValue(flag: Flag, texts: string[]): unknown {
  // Commas inside braces belong to a glob.
  if (flag.type === 'list')
    return texts
      .flatMap((text) => text.split(/,(?![^{]*\})/))
      .map((item) => item.trim())
      .filter(Boolean)
  if (flag.type === 'header') return Object.fromEntries(texts.map(readHeader))
  const values = texts.map((text) => {
    // An unset shell variable would otherwise name the current folder.
    if (text.trim() === '') throw new GateError(`--${nameOf(flag)} is empty. Usage: ${flag.usage}`)
    if (flag.type === 'path' || (flag.type === 'maybe-path' && text !== '*' && existsSync(text)))
      return resolve(text)
    if (flag.type !== 'number') return text
    if (Number.isNaN(Number(text)))
      throw new GateError(`--${nameOf(flag)} takes a number, but got "${text}".`)
    return Number(text)
  })
  return flag.repeatable ? values : values.at(-1)
}

function tokenise(args: string[], flags: Flag[]): { values: JsonObject; positionals: string[] } {
  const options = Object.fromEntries(
    flags.map((flag) => [
      nameOf(flag),
      flag.usage.includes(' ') ? { type: 'string' as const, multiple: true } : { type: 'boolean' as const },
    ]),
  )
  try {
    return parseArgs({ args, options, allowPositionals: true })
  } catch (error) {
    const unknown = unknownOption.exec(messageOf(error))?.[1]
    if (!unknown) throw new GateError(messageOf(error))
    const names = flags.map((flag) => `--${nameOf(flag)}`)
    const advice =
      didYouMean(unknown, names) || ` See --help. A server's own command and options go after "--".`
    throw new GateError(`There is no option ${unknown}.${advice}`)
  }
}

function checkWordCount({ usage }: Command, positionals: string[]): void {
  const words = (usage.match(/<[^>]*>|\[[^\]]*\]/g) ?? []).filter((word) => !word.startsWith('[--'))
  const missing = words.filter((word) => word.startsWith('<'))[positionals.length]
  if (missing) throw new GateError(`${missing} is missing. Usage: skillgate ${usage}`)
  if (positionals.length <= words.length || words.some((word) => word.includes('...'))) return
  throw new GateError(
    `"${positionals[words.length]}" was not expected. Quote a glob, and put a server's command after "--". Usage: skillgate ${usage}`,
  )
}

function readTarget(named: unknown, command: string[]): unknown {
  if (named !== undefined && command.length > 0)
    throw new GateError('Name a target or give a command after "--", not both.')
  if (named === '') throw new GateError('The target is empty. Name "." for the current folder.')
  if (command.length > 0) return { command, cwd: resolve('.') }
  return typeof named === 'string' && !isUrl(named) ? resolve(named) : named
}

export function parseInvocation(command: Command, args: string[]): Invocation {
  const dashes = command.gate && args.includes('--') ? args.indexOf('--') : args.length
  // As with `-- $SERVER` when that is unset. The config's target is not what was meant.
  if (dashes === args.length - 1) throw new GateError('No command follows "--".')
  const known = flagsOf(command)
  const { values, positionals } = tokenise(args.slice(0, dashes), known)
  checkWordCount(command, positionals)
  const flags: JsonObject = {}
  let overrides: JsonObject = {}
  for (const flag of known) {
    const given = values[nameOf(flag)]
    if (given === undefined) continue
    flags[nameOf(flag)] = Array.isArray(given) ? readValue(flag, given) : given
    if (flag.key) overrides = withValueAt(overrides, flag.key.split('.'), flags[nameOf(flag)]) as JsonObject
  }
  const target = readTarget(command.gate === 'target' ? positionals[0] : flags.target, args.slice(dashes + 1))
  if (target !== undefined) overrides.target = target
  return { positionals, flags, source: { configFile: flags.config as string | undefined, overrides } }
}
