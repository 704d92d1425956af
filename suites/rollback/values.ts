import { placeOf, valueAt } from '../../harness/core/json.ts'
import { clip } from '../../harness/evidence/text.ts'
import type { Difference } from '../../harness/oracle/comparer/index.ts'
import { describeDifference } from './comparer.ts'
import type { Drill } from './drill.ts'
import type { Deployed } from './forward.ts'
import { replyAt, type Snapshot } from './snapshot.ts'

const figure = /\d+(?:\.\d+)?|\bNaN\b|\bundefined\b|\bNone\b/g

/** A clock, such as "5 minutes ago", may have moved on by one. */
const isOtherFigure = (left: unknown, right: unknown): boolean =>
  !(Math.abs(Number(left) - Number(right)) <= 1)

/** Whether a figure, a flag or a whole value is not what it was. Wording and lengths of lists are a version's own. */
function altersValue({ left, right }: Difference): boolean {
  if (left === undefined || left === null) return false
  if (right === undefined || right === null || typeof left === 'boolean') return true
  if (typeof left === 'number') return isOtherFigure(left, right)
  if (typeof left !== 'string' || typeof right !== 'string') return false
  if (left.replace(figure, '#') !== right.replace(figure, '#')) return false
  const figures = right.match(figure) ?? []
  return (left.match(figure) ?? []).some((was, at) => was !== figures[at] && isOtherFigure(was, figures[at]))
}

/** The place, or the outermost list that holds it, as a list in another order differs all over. */
const areaOf = ({ path }: Difference): string | undefined => placeOf(path).split('[]')[0]

/**
 * Where both versions read the store alike just after the deploy, they must do so again just after the revert.
 * This checks what no marker can: balances, amounts, counts and flags. Returns whether it found a loss.
 */
export function reportAlteredValues(
  { context, deployment, baseline }: Drill,
  deployed: Deployed,
  now: Snapshot,
): boolean {
  const { comparer, snapshot: old } = baseline
  if (!deployed.lastReads) return false
  const atDeploy = new Map(comparer.changes(old, deployed.snapshot).map((change) => [change.key, change]))

  for (const { key, fact, differences, dependsOnData } of comparer.changes(deployed.lastReads, now)) {
    const [was, last, is] = [old, deployed.lastReads, now].map((snapshot) => replyAt(snapshot, key))
    if (!dependsOnData || !is || was?.outcome.kind !== 'ok' || last?.outcome.kind !== 'ok') continue
    const disagreed = atDeploy.get(key)?.differences.filter(({ left }) => left !== undefined) ?? []
    const isComparable = (difference: Difference): boolean => {
      const inFirstItem = difference.path.map((step) => (typeof step === 'number' ? 0 : step))
      return (
        valueAt(old.facts.get(key)?.value, inFirstItem) !== undefined &&
        !disagreed.some((other) => areaOf(other) === areaOf(difference))
      )
    }
    const altered =
      is.outcome.kind === 'ok'
        ? !deployed.showingNovelties.has(key) && differences.filter(isComparable).find(altersValue)
        : differences[0]
    if (!altered) continue
    context.report({
      code: 'data-lost-in-rollback',
      // On a server that skillgate did not start, someone else may have written.
      severity: deployment.waits ? 'warning' : 'error',
      message: `With no write between, the revert changed stored data: ${describeDifference(fact, altered)}. The new version keeps it in a form or a place that the old one does not know, or the revert replaced it.`,
      input: is.call.args,
      observed: clip(is.outcome.text, 500),
    })
    return !deployment.waits
  }
  return false
}
