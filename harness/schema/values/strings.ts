import { join } from 'node:path'
import {
  mentionsExtension,
  anExtension,
  aWordDocument,
  demandsExtension,
  kindsOfFile,
} from '../../lexicon/meanings.ts'
import { numberOf, textOf } from '../reading/keywords.ts'
import { matches } from '../reading/patterns.ts'
import type { SchemaNode } from '../schema-node.ts'

export const maxTextLength = 100_000
export const sampleHost = 'sample.invalid'

export function lengthsOf({ schema }: SchemaNode): { least: number; most: number } {
  return { least: numberOf(schema.minLength, 0), most: numberOf(schema.maxLength, Infinity) }
}

/** Length is counted both in code points, as the standard says, and in UTF-16 units, as zod does. */
export function fitsText(node: SchemaNode, text: string): boolean {
  const { least, most } = lengthsOf(node)
  if (text.length > most || (text.length < least * 2 && [...text].length < least)) return false
  const { pattern, format } = node.schema
  if (typeof pattern === 'string' && !matches(pattern, text)) return false
  return format === undefined || node.validator.judge(text, node.declared) === 'valid'
}

/** The file name extension that a field, or failing that its skill, speaks of. */
export function extensionOf(node: SchemaNode): string {
  const demanded = demandsExtension.exec(node.description)?.slice(1).find(Boolean)
  if (demanded) return demanded
  const own = `${textOf(node.schema.pattern)} ${node.words} ${node.description}`
  const siblings = node.parent?.propertyNames.filter((name) => kindsOfFile.xlsx.test(name)).join(' ') ?? ''
  for (const text of [own, siblings, node.topic.name]) {
    const said = text.toLowerCase()
    const found =
      anExtension.exec(said)?.[1] ?? Object.entries(kindsOfFile).find(([, sign]) => sign.test(said))?.[0]
    if (found) return `.${found}`
  }
  if (aWordDocument.test(node.topic.description)) return '.docx'
  return mentionsExtension.exec(`${node.description} ${node.topic.description}`)?.[0] ?? '.txt'
}

/** What must stand around free text for it to be a safe path, URL, host or address. */
export function frameOf(node: SchemaNode, scratch: string): [before: string, after: string] {
  switch (node.role) {
    case 'path':
      return [join(scratch, '/'), node.meaning === 'file' ? node.once(extensionOf) : '']
    case 'url':
      return [`https://${sampleHost}/`, '']
    case 'email':
      return ['', `@${sampleHost}`]
    case 'host':
      return ['', '.invalid']
    default:
      return ['', '']
  }
}

/** `text` in its frame, cut or padded so that the whole has an allowed length. */
export function framed(node: SchemaNode, scratch: string, text: string): string {
  const [before, after] = frameOf(node, scratch)
  const { least, most } = lengthsOf(node)
  const around = before.length + after.length
  // File systems allow 255 bytes in a name.
  const core = node.role === 'path' ? cut(text.replace(/[/\\\p{Cc}]/gu, ''), 60) : text
  const kept = cut(core, most - around)
  const missing = least > around ? Math.min(least, maxTextLength) - around - [...kept].length : 0
  return before + kept + 'q'.repeat(Math.max(0, missing)) + after
}

function cut(text: string, length: number): string {
  return text.length <= length ? text : text.slice(0, Math.max(0, length)).replace(/[\ud800-\udbff]$/, '')
}

/** Strings of exactly this length that resemble `model`, the likeliest to keep its pattern first. */
export function resized(node: SchemaNode, scratch: string, model: string, length: number): string[] {
  if (length < 0 || length > maxTextLength) return []
  const [before, after] = frameOf(node, scratch)
  const room = length - before.length - after.length
  const plain = room > 0 ? before + 'q'.repeat(room) + after : 'q'.repeat(length)
  const extra = length - model.length
  const places = [...new Set([model.length - 1, model.length >> 1, 1, 0])].filter((at) => model[at])
  const edits = places.map((at) =>
    extra >= 0
      ? model.slice(0, at) + model[at]!.repeat(extra) + model.slice(at)
      : model.slice(0, Math.min(at + 1, length)) + model.slice(Math.min(at + 1, length) - extra),
  )
  const all = 'pattern' in node.schema ? [...edits, plain] : [plain, ...edits]
  return all.filter((text) => text.length === length && text.isWellFormed())
}
