import { isDeepStrictEqual } from 'node:util'
import type { FindingDraft } from '../../../harness/core/finding.ts'
import { type Path, placeOf } from '../../../harness/core/json.ts'
import type { Code } from '../codes.ts'
import { type Loss, lossesBetween, propertiesBetween } from '../compare/index.ts'
import { describeNarrowing, describeWeakening } from '../describe.ts'
import { withoutZodPatterns } from './zod-patterns.ts'

type Draft = FindingDraft<Code>

export function inputChanges(before: unknown, after: unknown): Draft[] {
  const plain = withoutZodPatterns(after, before)
  const losses = lossesBetween(before, plain, 'object')
  const narrowings = withOneClosing(losses).map((loss): Draft => {
    const finding = { place: placeOf(loss.path), message: describeNarrowing(loss, 'The input') }
    return loss.status === 'proved'
      ? { ...finding, code: 'input-narrowed', input: loss.witness }
      : { ...finding, code: 'input-maybe-narrowed' }
  })
  const dropped = droppedBetween(before, after, losses).map((path) =>
    gone('input-maybe-narrowed', path, 'Callers may still send it, and it may now be ignored.'),
  )
  const speltOut = isDeepStrictEqual(plain, after) ? [] : patternsOverFormats(before, after, losses)
  return [...narrowings, ...dropped, ...speltOut]
}

/** The places that only zod's patterns narrow. The skill may have refused such values all along. */
function patternsOverFormats(before: unknown, after: unknown, others: Loss[]): Draft[] {
  const told = new Set(others.map(({ path }) => placeOf(path)))
  return lossesBetween(before, after, 'object')
    .filter(({ status, path }) => status === 'proved' && !told.has(placeOf(path)))
    .map(({ path }) => ({
      code: 'input-maybe-narrowed',
      place: placeOf(path),
      message: `"${placeOf(path)}" now has zod 4's pattern for its format. That takes less than the format does, but no less than zod 3 did.`,
    }))
}

export function outputChanges(before: unknown, after: unknown): Draft[] {
  if (before == null) return []
  const losses = lossesBetween(after, before)
  if (after == null && losses.length > 0)
    return [{ code: 'output-weakened', message: 'The skill no longer declares an output schema.' }]
  const weakenings = withOneClosing(losses).map((loss): Draft => {
    const finding = { place: placeOf(loss.path), message: describeWeakening(loss, 'The result') }
    // Schema generators close every object, and a new field harms only a reader that checks against the old schema.
    return loss.status === 'proved' && loss.kind !== 'undeclared'
      ? { ...finding, code: 'output-weakened', input: loss.witness }
      : { ...finding, code: 'output-maybe-weakened' }
  })
  const dropped = droppedBetween(before, after, losses).map((path) =>
    gone('output-maybe-weakened', path, 'It was optional in the result.'),
  )
  return [...weakenings, ...dropped]
}

/** A new schema generator closes or opens every object at once, which is one change. */
function withOneClosing(losses: Loss[]): Loss[] {
  const closed = losses.filter(({ status }) => status === 'closed')
  const [outermost] = closed.toSorted((one, other) => one.path.length - other.path.length)
  return losses.filter((loss) => loss.status !== 'closed' || loss === outermost)
}

function droppedBetween(before: unknown, after: unknown, losses: Loss[]): Path[] {
  return propertiesBetween(before, after, losses).flatMap(({ kind, path }) =>
    kind === 'dropped' ? [path] : [],
  )
}

function gone(code: Code, path: Path, consequence: string): Draft {
  return { code, place: placeOf(path), message: `"${placeOf(path)}" is no longer declared. ${consequence}` }
}
