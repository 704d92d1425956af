import type { Hunk } from './diff.ts'

/** For each line of a file that has run, the skills in whose calls it did. */
export type Reach = ReadonlyMap<number, ReadonlySet<string>>

/** Stands among the skills of a line that ran while the library started. */
export const startUp = ''

const indentOf = (line: string): number => line.search(/\S/)
const isBlank = (line: string): boolean => line.trim() === ''
const isComment = (line: string): boolean => /^\s*(?:\/\/|#(?:\s|$))/.test(line)
/** As against the members of an object or a class, of which one may run without the others. */
const opensStatements = /(?:\)(?::[^=]*)?|=>|\b(?:else|try|catch|finally|do))\s*\{\s*$|:\s*$/

/** The skills that came to the block around a place: the gap after a line, at this depth of indentation. */
function reachAround(source: readonly string[], reach: Reach, after: number, depth: number): string[] {
  const isOutside = (line: string): boolean => !isBlank(line) && !isComment(line) && indentOf(line) < depth
  const head = source.slice(0, after).findLastIndex(isOutside)
  if (head < 0) return [startUp]
  const end = source.findIndex((line, at) => at >= after && isOutside(line))
  const block = opensStatements.test(source[head]!) ? source.slice(head + 1, end < 0 ? undefined : end) : []
  const inside = block.flatMap((line, at) =>
    indentOf(line) === depth ? [...(reach.get(head + 2 + at) ?? [])] : [],
  )
  if (inside.length > 0) return inside
  // A branch that has not run belongs to those who came to its condition.
  const atHead = reach.get(head + 1)
  return atHead ? [...atHead] : reachAround(source, reach, head, indentOf(source[head]!))
}

/** The skills that can come to a changed place. With `startUp` among them, any skill may feel the change. */
export function skillsAt(
  { after, added, removed }: Hunk,
  source: readonly string[],
  reach: Reach,
): Set<string> {
  const ofAdded = added.flatMap((line, at) =>
    isBlank(line)
      ? []
      : [...(reach.get(after + at + 1) ?? reachAround(source, reach, after + at, indentOf(line)))],
  )
  const depth = removed.reduce(
    (least, line) => (isBlank(line) ? least : Math.min(least, indentOf(line))),
    Infinity,
  )
  return new Set([...ofAdded, ...(depth === Infinity ? [] : reachAround(source, reach, after, depth))])
}
