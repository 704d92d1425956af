import { relative } from 'node:path'
import type { FileChange } from '../core/effects.ts'
import { forEachLeaf, isObject } from '../core/json.ts'
import { succeeded } from '../oracle/classifier.ts'
import { contentOf } from '../sequence/index.ts'
import type { Entry } from './types.ts'

const maxDepth = 4
const maxParts = 60
const maxLines = 30

/** A line without what was sent, counted or named in it. */
function skeletonOf(line: string, sent: readonly string[]): string {
  return sent
    .reduce((rest, text) => rest.replaceAll(text, '_'), line.slice(0, 300))
    .replace(/[\w./@:+-]*(?:\d|zq|\/)[\w./@:+-]*/gi, '_')
    .replace(/(["'`]).*?\1|[“「].*?[”」]/g, '_')
    .replace(/_[\W_]*/g, '_')
    .trim()
    .slice(0, 50)
}

function addParts(value: unknown, place: string, depth: number, parts: Set<string>): void {
  if (depth > maxDepth || parts.size >= maxParts) return
  if (Array.isArray(value)) {
    parts.add(`${place}[${Math.min(value.length, 2)}]`)
    for (const item of [value[0], value.at(-1)])
      if (item !== undefined) addParts(item, `${place}[]`, depth + 1, parts)
  } else if (isObject(value)) {
    for (const key of Object.keys(value).slice(0, maxParts))
      addParts(value[key], `${place}.${/\d|zq|\W/i.test(key) ? '*' : key}`, depth + 1, parts)
  } else parts.add(`${place}=${typeof value === 'boolean' || !value ? JSON.stringify(value) : typeof value}`)
}

/** What an answer looks like, in parts: the places and types of its data, or the wording of its lines. */
export function shapesOf({ args, outcome, thrown = [] }: Entry): string[] {
  const sent: string[] = []
  forEachLeaf(
    args,
    (leaf) => typeof leaf === 'string' && leaf.length > 2 && sent.length < 20 && sent.push(leaf),
  )
  if (!succeeded(outcome))
    return [outcome.text, ...thrown.slice(-1)].map(
      (text) => `refusal ${skeletonOf(text.slice(0, 600).replace(/\s+|\\n|"\w+":|[{}"]/g, ' '), sent)}`,
    )
  const content = contentOf(outcome)
  const values = isObject(content) ? Object.values(content) : [content]
  const parts = new Set<string>()
  if (typeof content !== 'string') addParts(content, '', 0, parts)
  const [text] = values
  if (values.length === 1 && typeof text === 'string')
    for (const line of text.split('\n', maxLines))
      parts.add(`line ${skeletonOf(line.replace(/([:：]).*/, '$1'), sent)}`)
  return [...parts]
}

export function shapeOfChange({ path, change }: FileChange, scratch: string): string {
  const folders = relative(scratch, path).split('/')
  const name = folders.pop()!
  const known = folders.filter((folder) => /^[.a-z_]{3,}$/.test(folder) && !folder.includes('zq'))
  return `file ${change} ${known.slice(0, 3).join('/')}/*${/\.[a-z]{1,5}$/.exec(name)?.[0] ?? ''}`
}
