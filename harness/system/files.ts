import { randomUUID } from 'node:crypto'
import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, extname, join } from 'node:path'
import { GateError, messageOf } from '../core/errors.ts'
import { jsonWhereabouts, jsonToken, jsonPosition } from '../lexicon/machine/node.ts'

const manifest = createRequire(import.meta.url).resolve('skillgate/package.json')

/** A file that ships with skillgate, such as `loadtests/x.js` or `dist/harness/…`. */
export function packageFile(...parts: string[]): string {
  return join(dirname(manifest), ...parts)
}

/** A user's text file, without its byte-order mark. */
export async function readText(file: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file))
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOENT') throw new GateError(`${file} does not exist.`)
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw new GateError(`${file} is not UTF-8 text. Save it as UTF-8.`)
    throw new GateError(`${file} cannot be read: ${messageOf(error)}`)
  }
}

/** Where in the text V8 found a fault. It gives a position, or else quotes ten characters to each side. */
function positionOfFault(message: string, text: string): number {
  const [, position] = jsonPosition.exec(message) ?? []
  const [, token = '', quoted] = jsonToken.exec(message) ?? []
  if (quoted === undefined) return Number(position ?? text.length)
  return text.indexOf(quoted) + (message.includes(', ..."') ? 10 : quoted.indexOf(token))
}

/** A parser's message with the line's number and without its text, which may hold a secret. */
function describeSyntaxError(message: string, text: string, isYaml: boolean): string {
  if (isYaml) return message.replace(/:\n.*/s, '')
  const line = text.slice(0, positionOfFault(message, text)).split('\n').length
  return `${message.replace(jsonWhereabouts, '')} at line ${line}`
}

/** A user's JSON or YAML file, told apart by its extension. */
export async function readData(file: string): Promise<unknown> {
  const text = await readText(file)
  if (text.trim() === '') throw new GateError(`${file} is empty.`)
  const isYaml = /^\.ya?ml$/i.test(extname(file))
  try {
    if (!isYaml) return JSON.parse(text)
    return (await import('yaml')).parse(text.replace(/\r(?!\n)/g, '\n'), { merge: true })
  } catch (error) {
    const cause = describeSyntaxError(messageOf(error), text, isYaml)
    throw new GateError(`${file} is not valid ${isYaml ? 'YAML' : 'JSON'}: ${cause}`)
  }
}

/** write-file-atomic will not do: it ignores a short write, so on a full disk it puts half a file in place. */
function replaceWhole(file: string, text: string): void {
  const existing = statSync(file, { throwIfNoEntry: false })
  const target = existing ? realpathSync(file) : file
  const draft = `${target}.${randomUUID()}`
  mkdirSync(dirname(target), { recursive: true })
  try {
    writeFileSync(draft, text, { mode: existing?.mode, flush: true })
    renameSync(draft, target)
  } finally {
    rmSync(draft, { force: true })
  }
}

/** Replaces the file whole or not at all, and makes its folder. */
export function writeTextSync(file: string, text: string): void {
  try {
    replaceWhole(file, text)
  } catch (error) {
    throw new GateError(`${file} cannot be written: ${messageOf(error)}`)
  }
}

export async function writeText(file: string, text: string): Promise<void> {
  writeTextSync(file, text)
}
