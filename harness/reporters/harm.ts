import type { Finding } from '../core/finding.ts'

/** The worst first. A finding ranks by its code, or else by its suite. */
export const harms: { codes?: string[]; suites?: string[] }[] = [
  // Leaks, and input that takes control.
  {
    codes: [
      'secret-leak',
      'key-in-source',
      'secret-in-span',
      'cross-talk',
      'crossed-answer',
      'crossed-on-platform',
      'crossed-under-load',
      'credential-to-other-host',
      'conversation-leak',
      'input-evaluated',
      'arguments-pollute-prototype',
      'parser-pollutes-prototype',
      'mcp-token-unchecked',
      'discord-signature-unchecked',
      'slack-signature-unchecked',
      'slack-replay-accepted',
    ],
  },
  // Lost or damaged data.
  { codes: ['data-lost-in-rollback', 'write-sent-twice', 'conversation-lost'], suites: ['state'] },
  // Outages.
  {
    codes: [
      'crash',
      'hang',
      'parser-crashed',
      'parser-hung',
      'died-under-load',
      'mcp-malformed-message-fatal',
      'package-does-not-load',
    ],
  },
  // Behaviour that changed, or that breaks the user's own expectation.
  { codes: ['case-failed', 'case-unmet', 'invariant-broken'], suites: ['regression', 'drift', 'rollback'] },
  // Any other wrong answer or request.
  { codes: ['raw-error'] },
  // How failures are told.
  {
    codes: ['failure-as-success', 'invalid-accepted', 'undeclared-constraint'],
    suites: ['errors', 'tracing'],
  },
  // Declarations.
  { suites: ['contract', 'selection'] },
]

const rankBy = (key: 'codes' | 'suites'): Map<string, number> =>
  new Map(harms.flatMap((harm, rank) => (harm[key] ?? []).map((name) => [name, rank] as const)))
const [byCode, bySuite] = [rankBy('codes'), rankBy('suites')]
const otherwise = byCode.get('raw-error')!

/** Lower is worse. */
export function harmRankOf({ code, suite }: Finding): number {
  return byCode.get(code) ?? bySuite.get(suite) ?? otherwise
}
