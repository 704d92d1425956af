import type { CodeInfo } from '../../../harness/core/finding.ts'

export const cliCodes = {
  'cli-exit-code-wrong': {
    severity: 'error',
    title: 'The exit code does not tell success from failure',
    meaning: 'Scripts and agents go by it.',
    fix: 'Exit with 0 when the skill succeeds, and only then.',
  },
  'cli-stream-wrong': {
    severity: 'error',
    title: 'Output is on the wrong stream',
    meaning: 'A pipe gets an error in place of the result, or no result.',
    fix: 'Write results to stdout and errors to stderr.',
  },
} satisfies Record<string, CodeInfo>
