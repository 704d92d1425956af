import { numberOf } from '../reading/keywords.ts'
import type { SchemaNode } from '../schema-node.ts'
import {
  countsMilliseconds,
  describesEpoch,
  namesEpoch,
  namesYear,
  usualNumbers,
} from '../../lexicon/meanings.ts'
import { isLater, momentFor } from './moments.ts'

/** The least and the greatest number that a schema allows. */
export interface Range {
  least: number
  most: number
}

/** The distance between neighbouring values: 0 where any fraction will do. */
export function stepOf({ type, schema }: SchemaNode): number {
  const step = numberOf(schema.multipleOf, 0)
  if (type !== 'integer') return step
  const whole = [1, 2, 4, 5, 10, 100, 1000].map((times) => step * times).find(Number.isInteger)
  return whole || 1
}

/** The nearest value beyond a bound that survives being written as JSON and read as a 64-bit float. */
export function beyond(node: SchemaNode, bound: number, direction: 1 | -1): number {
  const gap = Math.max(stepOf(node) || 0.001, Math.abs(bound) * Number.EPSILON)
  const next = onStep(node, bound, direction)
  return next === bound ? tidy(bound + direction * gap) : next
}

function onStep(node: SchemaNode, value: number, direction: 1 | -1): number {
  const step = stepOf(node)
  return step ? tidy(Math[direction > 0 ? 'ceil' : 'floor'](tidy(value / step)) * step) : value
}

/** Without the noise of binary fractions, and without a negative zero, which JSON cannot carry. */
function tidy(value: number): number {
  return (Math.abs(value) < 1e12 && !Number.isInteger(value) ? Number(value.toPrecision(15)) : value) + 0
}

export function rangeOf(node: SchemaNode): Range {
  return node.once(readRange)
}

function readRange(node: SchemaNode): Range {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, format } = node.schema
  const end = (closed: unknown, open: unknown, inward: 1 | -1): number[] => [
    ...(typeof closed === 'number' ? [onStep(node, closed, inward)] : []),
    ...(typeof open === 'number' ? [beyond(node, open, inward)] : []),
  ]
  const width = format === 'int32' ? 2 ** 31 - 1 : Infinity
  const least = Math.max(-width, ...end(minimum, exclusiveMinimum, 1))
  const most = Math.min(width, ...end(maximum, exclusiveMaximum, -1))
  if (least <= most || stepOf(node)) return { least, most }
  // The open interval is narrower than our smallest step.
  const middle = (numberOf(exclusiveMinimum, least) + numberOf(exclusiveMaximum, most)) / 2
  return { least: middle, most: middle }
}

/** The allowed number that is closest to `wanted`. */
export function nearest(node: SchemaNode, wanted: number): number {
  const { least, most } = rangeOf(node)
  return Math.min(most, Math.max(least, onStep(node, wanted, 1)))
}

/** A multiple has to divide exactly in floating point, where 6.35 is no multiple of 0.0001. */
export function fitsNumber(node: SchemaNode, value: number): boolean {
  const { multipleOf } = node.schema
  if (typeof multipleOf === 'number' && !Number.isSafeInteger(value / multipleOf)) return false
  return Number.isFinite(value) && nearest(node, value) === value && rangeOf(node).least <= value
}

/** Ordinary numbers for a field, going by its name. */
export function usualNumbersFor(node: SchemaNode): number[] {
  const { words, description } = node
  if (namesEpoch.test(words) || describesEpoch.test(description)) {
    const unit = countsMilliseconds.test(`${words} ${description}`) ? 1 : 1000
    return [momentFor(node, 0).getTime() / unit]
  }
  if (namesYear.test(words)) return [momentFor(node, 0).getUTCFullYear()]
  return usualNumbers.find(([name]) => name.test(words))?.[1] ?? (isLater(node) ? [5, 7] : [2, 3, 1])
}
