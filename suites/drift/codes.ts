import type { CodeInfo } from '../../harness/core/finding.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'

const orRelease =
  'If the break is meant, raise the major version, or record the new contract with `skillgate lock`.'

export const codes = {
  'skill-removed': {
    severity: 'error',
    title: 'A locked skill is gone',
    meaning:
      'Prompts, saved plans and clients that name the skill now fail. A disabled skill counts as gone.',
    fix: `Keep the skill, if only as an alias of its successor. ${orRelease}`,
  },
  'input-narrowed': {
    severity: 'error',
    title: 'A skill rejects arguments that it used to take',
    meaning:
      'The locked schema accepts the input shown and the present one does not, so working calls now fail.',
    fix: `Accept these arguments again. ${orRelease}`,
  },
  'input-maybe-narrowed': {
    severity: 'warning',
    title: 'A skill may take less than it used to',
    meaning:
      'The input schema is stricter or has lost a property, but no arguments made of declared properties were found that prove a break.',
    fix: 'Check that no caller depends on what changed, then run `skillgate lock`.',
  },
  'output-weakened': {
    severity: 'error',
    title: 'A skill promises less about its result',
    meaning:
      'The present output schema allows the result shown and the locked one does not, so code that reads results may fail.',
    fix: `Restore the promise. ${orRelease}`,
  },
  'output-maybe-weakened': {
    severity: 'warning',
    title: 'A skill may promise less about its result',
    meaning:
      'The output schema has lost an optional property, has gained one that the locked schema forbids, or is looser in a way that no result was found to prove.',
    fix: 'Check that no reader depends on what changed, then run `skillgate lock`.',
  },
  'no-longer-read-only': {
    severity: 'error',
    title: 'A skill stopped being read-only',
    meaning:
      'Clients that were told to run it without asking may now change data. A new major version is no excuse.',
    fix: 'Move the write to a new skill. If the change is meant, record it with `skillgate lock`.',
  },
  'description-changed': {
    severity: 'warning',
    title: 'A description changed',
    meaning: 'Descriptions are prompts: new wording changes when a model picks the skill and what it sends.',
    fix: 'Read the new wording, then run `skillgate lock`.',
  },
  'default-changed': {
    severity: 'warning',
    title: 'The default of an argument changed',
    meaning: 'A call that leaves the argument out is still valid, and now does something else.',
    fix: 'Check that no caller counts on the old default, then run `skillgate lock`.',
  },
  'annotations-changed': {
    severity: 'warning',
    title: 'The annotations of a skill changed',
    meaning: 'Clients decide from these hints whether to ask before a call and whether to retry it.',
    fix: 'Check that the new hints are true, then run `skillgate lock`.',
  },
  'api-breaking-change': {
    severity: 'error',
    title: 'An API broke something that the library uses',
    meaning: 'Since it was locked, the API removed it, takes less, or promises less in its answers.',
    fix: 'Adapt the library and its mocks, then run `skillgate lock`.',
  },
  'api-doubtful-change': {
    severity: 'warning',
    title: 'An API may have broken something that the library uses',
    meaning:
      'A property is no longer documented, or a constraint changed and no value was found that proves a break.',
    fix: "Read the API's changelog, then run `skillgate lock`.",
  },
  'api-deprecation': {
    severity: 'warning',
    title: 'An API deprecated something that the library uses',
    meaning: 'It still works, and is likely to be removed.',
    fix: 'Move to its successor, then run `skillgate lock`.',
  },
  'request-off-spec': {
    severity: 'error',
    title: "An outbound request breaks the API's current spec",
    meaning: 'A mock may accept the request, but by its own spec the real service does not.',
    fix: 'Change the request, or narrow the input schema so that the skill cannot be made to send it.',
  },
  'request-not-in-spec': {
    severity: 'warning',
    title: "An outbound request is not in the API's current spec",
    meaning: 'The operation was removed before the source was locked, or was never documented.',
    fix: 'Move to a documented operation.',
  },
  'payload-off-spec': {
    severity: 'error',
    title: "A test payload breaks the platform's current spec",
    meaning: 'Tests that use it pass on a message that the platform no longer sends.',
    fix: "Update the fixture. If the payload is a simulator's, update skillgate.",
  },
  'docs-changed': {
    severity: 'warning',
    title: 'A watched page changed',
    meaning: 'Some rules, such as deadlines and limits, exist only in prose.',
    fix: 'Read the passages, then run `skillgate lock`.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
export type Context = SuiteContext<Code>
