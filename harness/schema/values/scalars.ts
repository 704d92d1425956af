import { join, win32 } from 'node:path'
import type { RandomSource } from '../random-source.ts'
import { textOf } from '../reading/keywords.ts'
import type { SchemaNode } from '../schema-node.ts'
import { namesConsent } from '../../lexicon/meanings.ts'
import { declaredValues, describedValues } from './hints.ts'
import { stringsMatching } from './matching.ts'
import type { Meaning } from './meaning.ts'
import { isLater } from './moments.ts'
import { fitsNumber, nearest, rangeOf, stepOf, usualNumbersFor } from './numbers.ts'
import { isSafe, type Policy } from './safety.ts'
import { fitsText, framed, lengthsOf, resized, sampleHost } from './strings.ts'
import { usualTextFor } from './usual-text.ts'

/** What one value is made with. Each variant prefers other candidates. */
export interface Draw {
  policy: Policy
  variant: number
  rng: RandomSource
  /** Each field keeps to its likeliest value more often than not, so that variants try other combinations. */
  scatters?: boolean
}

/** An example of these would be run, or has gone stale, or was never a real one. */
const ownValueFirst = new Set<Meaning>([
  'date',
  'date-time',
  'prose',
  'file',
  'folder',
  'sql',
  'cell',
  'range',
])
const neverFromExamples = new Set<Meaning>(['command', 'code'])

/** Whether a scalar keeps the constraints of its own type. */
export function fitsShape(node: SchemaNode, value: unknown): boolean {
  if (typeof value === 'string') return fitsText(node, value)
  return typeof value !== 'number' || node.choices !== undefined || fitsNumber(node, value)
}

/** Safe values that fit a scalar or an enum, the likeliest first. Later ones are made only if asked for. */
export function* plausibleScalars(node: SchemaNode, draw: Draw): Generator<unknown> {
  const turn = draw.scatters && draw.rng.chance(0.6) ? 0 : draw.variant
  for (const tier of tiersFor(node, draw)) {
    const fitting: unknown[] = []
    // Checking is the costly part, so it stops at the value that is asked for.
    for (const value of new Set(tier)) {
      if (!fitsShape(node, value) || !isSafe(node, value, draw.policy)) continue
      if (fitting.push(value) > turn) yield value
    }
    const skipped = fitting.slice(0, turn)
    for (let at = 0; at < skipped.length; at++) yield skipped[(at + turn) % skipped.length]
  }
}

function* tiersFor(node: SchemaNode, draw: Draw): Generator<unknown[]> {
  if (node.choices) {
    const offered = node.once(declaredValues).filter((value) => node.choices!.includes(value))
    const turn = isLater(node) ? 1 : 0
    yield [...offered, ...node.choices.slice(turn, 32)]
    yield node.choices
  } else if (node.type === 'null') yield [null]
  else if (node.type === 'boolean') yield booleans(node)
  else if (node.type === 'string') yield* texts(node, draw)
  else yield* numbers(node, draw)
}

function booleans(node: SchemaNode): unknown[] {
  return namesConsent.test(node.words) ? [true, false] : [...node.once(declaredValues), false, true]
}

function* numbers(node: SchemaNode, { rng }: Draw): Generator<unknown[]> {
  const { least, most } = rangeOf(node)
  const usual = usualNumbersFor(node).map((value) => nearest(node, value))
  yield [...node.once(declaredValues), ...node.once(describedValues), ...usual]
  const start = nearest(node, 1)
  const step = stepOf(node) || 0.25
  yield [least, most, 0, -1, ...Array.from({ length: 12 }, (_, at) => nearest(node, start + at * step))]
  yield [nearest(node, rng.between(-1000, 100_000))]
}

function* texts(node: SchemaNode, { policy, variant, rng }: Draw): Generator<unknown[]> {
  const usual = usualTextFor(node, policy, variant, rng)
  // With a format, only the first spelling of a time that fits is one that every validator accepts.
  const isStrictTime = 'format' in node.schema && node.role === 'time'
  const own = isStrictTime ? usual.filter((text) => fitsText(node, text)).slice(0, 1) : usual
  const lead = ownValueFirst.has(node.meaning) ? 1 : 0
  yield [...own.slice(0, lead), ...offeredTexts(node, policy), ...own.slice(lead)].filter(Boolean)

  const mark = rng.text(8)
  yield [...(node.role === 'text' ? usual : []), mark].map((text) => framed(node, policy.scratch, text))
  yield* 'pattern' in node.schema ? patternTexts(node, policy, rng) : [['']]
}

function* patternTexts(node: SchemaNode, policy: Policy, rng: RandomSource): Generator<string[]> {
  const pattern = textOf(node.schema.pattern)
  // What a pattern alone gives for an address lies on a host that may exist.
  const mark = rng.text(6)
  if (pattern.includes('@')) yield [sampleHost, 'sample.test', 'example.com'].map((host) => `${mark}@${host}`)
  if (/:\\?\//.test(pattern)) yield [`https://${sampleHost}/${mark}`, `https://sample.test/${mark}`]
  const samples = stringsMatching(pattern)
  // Digits that differ, so that one call's text is told from another's.
  const varied = samples.map((text) => text.replace(/\d/g, () => rng.text(1, '6789')))
  for (const drawn of [varied, samples]) {
    const placed = drawn.map((text) => relocated(node, policy, text))
    yield placed.filter((text) => text.length >= 4).slice(0, 8)
    yield placed
  }
  const { least, most } = lengthsOf(node)
  const length = Math.min(Math.max(least, 8), most)
  yield [...samples.slice(0, 8), 'Sample-7q!'].flatMap((text) => resized(node, policy.scratch, text, length))
}

function offeredTexts(node: SchemaNode, policy: Policy): string[] {
  if (neverFromExamples.has(node.meaning)) return []
  return [...node.once(declaredValues), ...node.once(describedValues)]
    .map((text) => relocated(node, policy, String(text)))
    .filter((text) => node.meaning !== 'sql' || policy.writes || /^\s*select\b/i.test(text))
}

/** An example with its host or its folder replaced by a safe one. */
function relocated(node: SchemaNode, { scratch }: Policy, text: string): string {
  if (node.role === 'path') return join(scratch, win32.basename(text))
  if (node.role === 'email') return text.replace(/@.*/s, `@${sampleHost}`)
  if (node.role === 'url') return text.replace(/(?<=:\/\/)[^/?#]*/, sampleHost)
  return node.meaning === 'host' ? `${text}.invalid` : text
}
