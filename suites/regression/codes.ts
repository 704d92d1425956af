import type { CodeInfo } from '../../harness/core/finding.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'

const approve = 'If that is meant, approve it with "skillgate snapshot" and commit the files.'

export const codes = {
  'behaviour-changed': {
    severity: 'error',
    title: 'A call no longer does what it did',
    meaning:
      'Its answer, its upstream requests or the files that it left differ from the record, repeatedly.',
    fix: `${approve} If the part varies by itself, name it in regression.ignore.`,
  },
  'stopped-succeeding': {
    severity: 'error',
    title: 'A call that succeeded now fails',
    meaning: 'It is refused, throws, crashes or hangs, so whatever relied on it breaks with this release.',
    fix: approve,
  },
  'recorded-skill-gone': {
    severity: 'error',
    title: 'A skill whose behaviour was recorded is gone',
    meaning: 'The library no longer declares it, or has switched it off, so every call to it fails.',
    fix: approve,
  },
  'new-field': {
    severity: 'warning',
    title: 'An answer or a stored record has a new field',
    meaning: 'All that was there is as it was. The new field is not compared until it is recorded.',
    fix: approve,
  },
  'refusal-reworded': {
    severity: 'warning',
    title: 'A refusal has new wording',
    meaning: 'The call is still refused, but a model reads something else about why.',
    fix: approve,
  },
  'skill-not-recorded': {
    severity: 'warning',
    title: 'A new skill has no recorded behaviour',
    meaning: 'There is nothing to compare it with, so a change to it would go unseen.',
    fix: 'Run "skillgate snapshot" and commit the new file.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
export type Context = SuiteContext<Code>
