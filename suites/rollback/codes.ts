import type { CodeInfo } from '../../harness/core/finding.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'

export const codes = {
  'revert-did-nothing': {
    severity: 'error',
    title: 'The revert left the new version running',
    meaning: 'The revert command exited with 0, but everything that the deploy changed is still changed.',
    fix: 'Check that it acts on what the deploy changed, that it fails when a step of it fails, and that it restarts what has the new code loaded.',
  },
  'revert-missed-platform': {
    severity: 'error',
    title: 'The revert missed a platform',
    meaning:
      'The old version is back elsewhere, but this platform still answers as the new one, so users get different answers by where they ask.',
    fix: 'Have the revert cover every app that the deploy does. Driving both from one list keeps them in step.',
  },
  'revert-incomplete': {
    severity: 'error',
    title: 'The revert did not bring back the old version',
    meaning:
      'After the revert the library does not start, takes no new record, or its contract or an answer that does not depend on stored data is not the old one.',
    fix: 'Look for what the deploy changes besides the code: the schema of its store, configuration, flags, dependencies and caches.',
  },
  'revert-failed': {
    severity: 'error',
    title: 'The revert command failed',
    meaning:
      'It could not be started, or ended with an error. In an incident nobody could tell whether the way back had worked.',
    fix: 'Read its output, and run it by hand after a deploy.',
  },
  'revert-hung': {
    severity: 'error',
    title: 'The revert command hung',
    meaning: 'It had not ended when the time to recover ran out, so skillgate ended it.',
    fix: 'Look for a prompt, a lock, or a server that it runs in the foreground. If it needs longer, raise rollback.recoverWithin.',
  },
  'slow-recovery': {
    severity: 'error',
    title: 'The old version came back too late',
    meaning: 'The revert worked, but the old version answered later than the limit allows.',
    fix: 'Keep the previous release built and ready to switch to. The limit is rollback.recoverWithin.',
  },
  'revert-drops-calls': {
    severity: 'error',
    title: 'Too many calls failed during the revert',
    meaning: 'The old version came back, but more reads failed on the way than rollback.successRate allows.',
    fix: 'Start the old version before the new one stops, and switch over once it answers.',
  },
  'data-lost-in-rollback': {
    severity: 'error',
    title: 'The old version cannot read the data',
    meaning:
      'A write that was acknowledged and read back during the drill does not show after the revert, or shows with another value. Rolling back would lose it.',
    fix: 'Migrate in two releases: the first reads both formats and writes the old one, and only the second writes the new one. Keep data out of what a deploy replaces.',
  },
  'new-version-broken': {
    severity: 'warning',
    title: 'The new version did not come up whole',
    meaning:
      'After the deploy it did not start, let no call succeed, or did not show what the old version had stored. The revert was tried all the same, but from a version that does not work it proves too little to pass.',
    fix: 'Run the other suites on the new version.',
  },
} satisfies Record<string, CodeInfo>

export type RollbackContext = SuiteContext<keyof typeof codes>
