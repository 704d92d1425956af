import { plural } from '../../harness/evidence/text.ts'
import type { RollbackContext } from './codes.ts'
import { describeDifference, type Change } from './comparer.ts'
import type { Attempt } from '../../harness/releases/attempt.ts'
import { describeVersion, type RunningVersion } from './version.ts'

function evidenceOf(changes: Change[]): { text: string; input?: unknown } {
  const [first] = changes as [Change]
  const more = changes.length > 1 ? ` (and ${plural(changes.length - 1, 'more difference')})` : ''
  return {
    text: describeDifference(first.fact, first.differences[0]) + more,
    input: first.fact.kind === 'answer' ? first.fact.reply.call.args : undefined,
  }
}

export function reportAttempt(
  context: RollbackContext,
  revert: Exclude<Attempt, { kind: 'done' }>,
  version: RunningVersion,
): void {
  context.report({
    code: revert.kind === 'hung' ? 'revert-hung' : 'revert-failed',
    message: `The revert ${revert.description}. ${describeVersion(version)}`,
    observed: revert.output || undefined,
  })
}

/** Names the cause when a revert that exited with 0 did not bring back the old version. */
export function reportVersion(context: RollbackContext, version: RunningVersion, lostData: boolean): void {
  const report = (
    code: 'revert-did-nothing' | 'revert-missed-platform' | 'revert-incomplete',
    lead: string,
    changes: Change[],
    more = {},
  ): void => {
    const { text, input } = evidenceOf(changes)
    context.report({ code, message: `${lead}: ${text}.`, input, ...more })
  }
  switch (version.kind) {
    case 'old':
      if (version.doubts.length === 0) return
      return report(
        'revert-incomplete',
        'An answer is neither the old nor the new one, which is fine if it changes with every start',
        version.doubts,
        { severity: 'warning' },
      )
    case 'new':
      return report(
        'revert-did-nothing',
        'The revert exited with 0 but did nothing, and the new version is still running',
        version.remaining,
      )
    case 'mixed':
      for (const [place, changes] of version.missed)
        report('revert-missed-platform', `After the revert, ${place} still runs the new version`, changes, {
          place,
        })
      // Answers that fail for want of the data are the same defect as its loss.
      if (version.others.some(({ fact }) => !lostData || fact.kind !== 'answer')) {
        report('revert-incomplete', 'After the revert, not all is as it was', version.others)
      }
      return
    case 'down':
      return context.report({
        code: version.codeIsOld ? 'data-lost-in-rollback' : 'revert-incomplete',
        message: version.codeIsOld
          ? 'The old code is back but no longer starts, so it cannot read something that the new version left behind, such as migrated data.'
          : 'After the revert, the library does not start.',
        observed: version.why,
      })
  }
}
