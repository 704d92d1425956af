import { placeOf, valueAt } from '../../harness/core/json.ts'
import { preview } from '../../harness/evidence/text.ts'
import type { Loss } from './compare/index.ts'

function subjectOf({ path }: Loss, whole: string): string {
  return path.length > 0 ? `"${placeOf(path)}"` : whole
}

/** The stretch of words that differs, since a terminal shows a warning in one line. */
export function describeEdit(before: string, after: string): string {
  const [earlier, later] = [before.split(/\s+/), after.split(/\s+/)]
  const shorter = Math.min(earlier.length, later.length)
  let [head, tail] = [0, 0]
  while (head < shorter && earlier[head] === later[head]) head++
  while (head + tail < shorter && earlier.at(-tail - 1) === later.at(-tail - 1)) tail++
  const [removed, added] = [earlier, later].map((words) => words.slice(head, words.length - tail).join(' '))
  if (removed && added) return `${preview(removed, 100)} became ${preview(added, 100)}`
  return removed ? `${preview(removed, 200)} was removed` : `${preview(added, 200)} was added`
}

/** For what is sent: the present schema is the narrower one. */
export function describeNarrowing(loss: Loss, whole: string): string {
  const subject = subjectOf(loss, whole)
  if (loss.status === 'suspected')
    return `${subject} may take less than before (${loss.demand}), but no example proves it.`
  if (loss.status === 'closed')
    return `${subject} is stricter about properties that were never declared (${loss.demand}).`
  if (loss.kind === 'missing') return `${subject} is now required.`
  if (loss.kind === 'undeclared') return `${subject} is no longer accepted (${loss.demand}).`
  return `${subject} no longer takes ${preview(valueAt(loss.witness, loss.path), 40)} (${loss.demand}).`
}

/** For what is received: the locked schema is the narrower one. */
export function describeWeakening(loss: Loss, whole: string): string {
  const subject = subjectOf(loss, whole)
  if (loss.status === 'suspected')
    return `${subject} may be looser than before (was ${loss.demand}), but no example proves it.`
  if (loss.status === 'closed')
    return `${subject} may now hold properties that are not declared (was ${loss.demand}).`
  if (loss.kind === 'missing') return `${subject} may now be missing.`
  if (loss.kind === 'undeclared')
    return `${subject} is new, and the locked schema forbids it (${loss.demand}).`
  return `${subject} may now be ${preview(valueAt(loss.witness, loss.path), 40)} (was ${loss.demand}).`
}
