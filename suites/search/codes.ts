import type { CodeInfo } from '../../harness/core/finding.ts'

/** It also reports codes of `arguments`, for the same defects further in. */
export const codes = {
  'listings-disagree': {
    severity: 'error',
    title: 'A listing contradicts itself',
    meaning:
      'Its pages do not add up to it, a filter loses or adds records, or an id and a name for one thing find different records. Each answer looks sound, so the model reports it as fact.',
    fix: 'Build every form of the listing from one query with one fixed order, and resolve names and ids in one place.',
  },
} satisfies Record<string, CodeInfo>
