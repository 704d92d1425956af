import { builtInSuites } from '../../suites/index.ts'
import type { CodeInfo } from '../core/finding.ts'

/** Findings that the engine reports itself, in whichever suite meets them. */
export const engineCodes = {
  'secret-leak': {
    severity: 'error',
    title: 'An answer holds a secret',
    meaning:
      "A credential came back in an answer: one from a variable, a header, a command or the library's own .env file, or one known by its shape. A shape alone, in an answer that succeeded, is a warning. From an answer it reaches the model's provider, the chat log and anyone who asks the model to repeat it.",
    fix: 'Build answers and error messages from chosen fields, never from a whole request, URL, config or environment.',
  },
  'mcp-message-malformed': {
    severity: 'error',
    title: 'An MCP message breaks the schema of its revision',
    meaning:
      'The official clients check each message and throw on this one. A bad result fails the call, and a bad handshake or list takes every tool away.',
    fix: 'Send what the revision defines. A result is { content: [{ type: "text", text: "…" }] }, in which text is always a string.',
  },
  'invariant-broken': {
    severity: 'error',
    title: 'An invariant does not hold',
    meaning: 'A function in "invariants" rejected a call and its answer, so a rule of your own is broken.',
    fix: 'Mend the handler. If the rule does not apply to this call, have the invariant return early.',
  },
} satisfies Record<string, CodeInfo>

/** Every built-in code, with the suite that reports it. */
export const allCodes: (CodeInfo & { code: string; suite: string })[] = [
  ...builtInSuites,
  { name: 'any', codes: engineCodes },
].flatMap(({ name, codes }) => Object.entries(codes).map(([code, info]) => ({ ...info, code, suite: name })))
