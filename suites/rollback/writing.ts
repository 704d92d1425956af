import { findRawError } from '../../harness/oracle/raw-errors.ts'
import { draft, send } from '../../harness/inference/read-backs/index.ts'
import type { Drill } from './drill.ts'

/**
 * The old version must still take a new record, which a column that the new one made mandatory prevents. The probes
 * can miss that: where names are unique, they are refused before they get so far.
 */
export async function checkWriting({ context, baseline: { pairs, records } }: Drill): Promise<void> {
  const proven = new Set(records.map(({ write }) => write.call.skill))
  for (const [skill, pair] of pairs.pairs) {
    const drafted = proven.has(skill) && (await draft(pairs, pair))
    if (!drafted) continue
    const { call, outcome } = await send(pairs, drafted)
    context.count(1, skill)
    if (outcome.kind === 'ok' || outcome.kind === 'withheld') continue
    // The drill's own records may have used up a quota.
    const mayBeRight = outcome.kind === 'refused' && !findRawError(outcome.text)
    return context.report({
      code: 'revert-incomplete',
      skill,
      severity: mayBeRight ? 'warning' : 'error',
      message: `After the revert, ${skill} no longer takes a new record, as it did before the deploy.`,
      input: call.args,
      observed: outcome.text,
    })
  }
}
