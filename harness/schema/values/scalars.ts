import { basename, join } from 'node:path'
import type { RandomSource } from '../random-source.ts'
import { textOf } from '../reading/keywords.ts'
import type { SchemaNode } from '../schema-node.ts'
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
export function fitsShape(site: SchemaNode, value: unknown): boolean {
  if (typeof value === 'string') return fitsText(site, value)
  return typeof value !== 'number' || site.choices !== undefined || fitsNumber(site, value)
}

/** Safe values that fit a scalar or an enum, the likeliest first. Later ones are made only if asked for. */
export function* plausibleScalars(site: SchemaNode, draw: Draw): Generator<unknown> {
  const turn = draw.scatters && draw.rng.chance(0.6) ? 0 : draw.variant
  for (const tier of tiersFor(site, draw)) {
    const fitting: unknown[] = []
    // Checking is the costly part, so it stops at the value that is asked for.
    for (const value of new Set(tier)) {
      if (!fitsShape(site, value) || !isSafe(site, value, draw.policy)) continue
      if (fitting.push(value) > turn) yield value
    }
    const skipped = fitting.slice(0, turn)
    for (let at = 0; at < skipped.length; at++) yield skipped[(at + turn) % skipped.length]
  }
}

function* tiersFor(site: SchemaNode, draw: Draw): Generator<unknown[]> {
  if (site.choices) {
    const offered = site.once(declaredValues).filter((value) => site.choices!.includes(value))
    const turn = isLater(site) ? 1 : 0
    yield [...offered, ...site.choices.slice(turn, 32)]
    yield site.choices
  } else if (site.type === 'null') yield [null]
  else if (site.type === 'boolean') yield booleans(site)
  else if (site.type === 'string') yield* texts(site, draw)
  else yield* numbers(site, draw)
}

function booleans(site: SchemaNode): unknown[] {
  return /confirm|accept|agree/i.test(site.name) ? [true, false] : [...site.once(declaredValues), false, true]
}

function* numbers(site: SchemaNode, { rng }: Draw): Generator<unknown[]> {
  const { least, most } = rangeOf(site)
  const usual = usualNumbersFor(site).map((value) => nearest(site, value))
  yield [...site.once(declaredValues), ...site.once(describedValues), ...usual]
  const start = nearest(site, 1)
  const step = stepOf(site) || 0.25
  yield [least, most, 0, -1, ...Array.from({ length: 12 }, (_, at) => nearest(site, start + at * step))]
  yield [nearest(site, rng.between(-1000, 100_000))]
}

function* texts(site: SchemaNode, { policy, variant, rng }: Draw): Generator<unknown[]> {
  const usual = usualTextFor(site, policy, variant, rng)
  // With a format, only the first spelling of a time that fits is one that every validator accepts.
  const isStrictTime = 'format' in site.schema && site.role === 'time'
  const own = isStrictTime ? usual.filter((text) => fitsText(site, text)).slice(0, 1) : usual
  const lead = ownValueFirst.has(site.meaning) ? 1 : 0
  yield [...own.slice(0, lead), ...offeredTexts(site, policy), ...own.slice(lead)].filter(Boolean)

  const mark = rng.text(8)
  yield [...(site.role === 'text' ? usual : []), mark].map((text) => framed(site, policy.scratch, text))
  yield* 'pattern' in site.schema ? patternTexts(site, policy, rng) : [['']]
}

function* patternTexts(site: SchemaNode, policy: Policy, rng: RandomSource): Generator<string[]> {
  const pattern = textOf(site.schema.pattern)
  // What a pattern alone gives for an address lies on a host that may exist.
  const mark = rng.text(6)
  if (pattern.includes('@')) yield [sampleHost, 'sample.test', 'example.com'].map((host) => `${mark}@${host}`)
  if (/:\\?\//.test(pattern)) yield [`https://${sampleHost}/${mark}`, `https://sample.test/${mark}`]
  const samples = stringsMatching(pattern)
  // Digits that differ, so that one call's text is told from another's.
  const varied = samples.map((text) => text.replace(/\d/g, () => rng.text(1, '6789')))
  for (const drawn of [varied, samples]) {
    const placed = drawn.map((text) => relocated(site, policy, text))
    yield placed.filter((text) => text.length >= 4).slice(0, 8)
    yield placed
  }
  const { least, most } = lengthsOf(site)
  const length = Math.min(Math.max(least, 8), most)
  yield [...samples.slice(0, 8), 'Sample-7q!'].flatMap((text) => resized(site, policy.scratch, text, length))
}

function offeredTexts(site: SchemaNode, policy: Policy): string[] {
  if (neverFromExamples.has(site.meaning)) return []
  return [...site.once(declaredValues), ...site.once(describedValues)]
    .map((text) => relocated(site, policy, String(text)))
    .filter((text) => site.meaning !== 'sql' || policy.writes || /^\s*select\b/i.test(text))
}

/** An example with its host or its folder replaced by a safe one. */
function relocated(site: SchemaNode, { scratch }: Policy, text: string): string {
  if (site.role === 'path') return join(scratch, basename(text))
  if (site.role === 'email') return text.replace(/@.*/s, `@${sampleHost}`)
  if (site.role === 'url') return text.replace(/(?<=:\/\/)[^/?#]*/, sampleHost)
  return site.meaning === 'host' ? `${text}.invalid` : text
}
