import type { CodeInfo } from '../../harness/core/finding.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'

export const codes = {
  'low-success-rate': {
    severity: 'error',
    title: 'Too many calls fail under load',
    meaning:
      'Calls that succeed one at a time were refused, threw or timed out when many users sent them. A refusal inside an HTTP 200 counts as a failure.',
    fix: 'Look for a pool that is too small or not given back, or for state that calls share. Queue a call rather than refuse it. The limit is load.successRate.',
  },
  'crossed-under-load': {
    severity: 'error',
    title: "Under load, a call gets another call's data",
    meaning:
      "The call succeeds, but its answer holds what belongs to a call that was under way beside it. In production that is another user's data.",
    fix: 'Keep what belongs to one call in local variables: not in a module variable, on a shared object or under a cache key that lacks an argument.',
  },
  'high-latency': {
    severity: 'error',
    title: 'The p95 latency is over its limit',
    meaning: 'More than one call in twenty took longer than the limit while many users were calling.',
    fix: 'Look for a lock or a pool that every call waits for, or work that blocks the event loop. The limit is load.p95, or load.skills.NAME.p95 for one skill.',
  },
  'memory-leak': {
    severity: 'error',
    title: 'Memory grows with every call',
    meaning:
      'Memory kept growing in each further window of calls, by more than the calls asked to store. The process will run out of it in time.',
    fix: 'Look for a list, map, listener or timer that each call adds to, and bound it. If the skill is meant to keep that much, say so in load.skills.NAME.stores.',
  },
  'died-under-load': {
    severity: 'error',
    title: 'The library died under load',
    meaning: 'Its process ended during the load test, and every call in flight was lost.',
    fix: 'Start from its last output. Unhandled rejections, error events with no listener and lack of memory are the usual causes.',
  },
  'platform-not-isolated': {
    severity: 'error',
    title: 'A spike on one platform hurts another',
    meaning:
      'A platform that kept its limits under steady load broke them while another platform had a spike.',
    fix: 'Give each platform its own queue, workers or share of the pool.',
  },
  'used-up-by-load': {
    severity: 'warning',
    title: 'The load used up what a skill needs',
    meaning:
      'After many writes a skill refuses every call, at rest too. That is right for a quota, a stock or a capped store, and wrong for a resource that is never given back. These refusals are left out of the success rate.',
    fix: 'Read the refusal. If it is intended, lower load.maxWrites, or give the skill a case whose steps create what it needs and clean up.',
  },
  'slowed-by-load-data': {
    severity: 'warning',
    title: 'A read got too slow for the data that the load wrote',
    meaning:
      'It broke the latency limit, and is several times slower on its own than before the load. It goes through all that is stored, which is a defect only if your store gets that large.',
    fix: 'Give it an index or a limit. If your store stays smaller, lower load.maxWrites.',
  },
} satisfies Record<string, CodeInfo>

export type LoadCode = keyof typeof codes
export type LoadContext = SuiteContext<LoadCode>
