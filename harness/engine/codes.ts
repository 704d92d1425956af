import { builtInSuites } from '../../suites/index.ts'
import type { CodeInfo } from '../core/finding.ts'

/** Findings that the engine reports itself, in whichever suite meets them. */
export const engineCodes = {
  'secret-leak': {
    severity: 'error',
    title: 'An answer holds a secret',
    meaning:
      "The value of a secret-looking variable or header came back in an answer. From there it reaches the model's provider, the chat log and anyone who asks the model to repeat it.",
    fix: 'Build answers and error messages from chosen fields, never from a whole request, URL, config or environment.',
  },
} satisfies Record<string, CodeInfo>

/** Every built-in code, with the suite that reports it. */
export const allCodes: (CodeInfo & { code: string; suite: string })[] = [
  ...builtInSuites,
  { name: 'any', codes: engineCodes },
].flatMap(({ name, codes }) => Object.entries(codes).map(([code, info]) => ({ ...info, code, suite: name })))
