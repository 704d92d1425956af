import type { CodeInfo } from '../../harness/core/finding.ts'

export const codes = {
  'error-leaks-internals': {
    severity: 'error',
    title: 'An error message shows the inside of the library',
    meaning:
      'It holds a stack trace, a raw runtime error, a server path, a query, a host or a secret. The model cannot act on these, and may repeat them to the user.',
    fix: 'Log the detail, and answer with a plain sentence that says what failed and what to do next.',
  },
  'error-says-nothing': {
    severity: 'error',
    title: 'An error message says only that something failed',
    meaning: 'With "Invalid input" or "Error" to go on, a model retries blindly or makes an answer up.',
    fix: 'Say what failed and what to do: the field and what it takes, or which service is down and when to try again.',
  },
  'error-blames-wrong-field': {
    severity: 'error',
    title: 'An error message names the wrong field',
    meaning: 'One field was broken and the message names another, so the model changes what was right.',
    fix: 'Name the field whose check failed.',
  },
  'error-omits-field': {
    severity: 'error',
    title: 'An error message does not name the field',
    meaning: 'The model has to guess which of its arguments to change.',
    fix: "Put the field's name in the message. Validators keep it beside the text: `path` in zod, `instancePath` in ajv, `json_path` in jsonschema.",
  },
  'error-omits-rule': {
    severity: 'error',
    title: 'An error message does not say what the field takes',
    meaning: 'The model learns that a value was wrong, but not which value would be right.',
    fix: 'State the bound, the allowed values, the type or the format, or give an example.',
  },
  'error-blames-input': {
    severity: 'error',
    title: 'An outage is blamed on the input',
    meaning:
      'The arguments were good and a service failed, yet the message says that they are invalid or that nothing was found. The model rewrites a good call, or tells the user something false.',
    fix: 'Tell a failed service apart from bad input and from a missing record, and say that the input was fine.',
  },
  'error-omits-cause': {
    severity: 'error',
    title: 'An error message does not say that a service is at fault',
    meaning: 'The model cannot tell whether to change its arguments or to wait.',
    fix: 'Say that the service is unavailable and that the input was fine.',
  },
  'error-no-way-on': {
    severity: 'error',
    title: 'An error message offers no way on',
    meaning:
      'It does not say what to do next: to try later, how long to wait after a 429, or to sign in again after a 401.',
    fix: 'End the message with the next step. Pass on the wait from Retry-After.',
  },
  'error-promises-retry': {
    severity: 'error',
    title: 'An error message promises a retry',
    meaning: 'The call has ended, but the model will tell the user that the work goes on.',
    fix: 'Say that the call failed, and leave the retry to the caller.',
  },
  'error-graded-low': {
    severity: 'error',
    title: 'The judge grades an error message below the threshold',
    meaning: 'A model that passed calibration finds that the message cannot be acted on.',
    fix: "Start from the judge's rewrite.",
  },
  'fault-reported-as-success': {
    severity: 'error',
    title: 'A failure behind the skill is answered as a success',
    meaning: 'A service failed, and the answer is not marked as a failure. The model takes it for the truth.',
    fix: "Check the service's status and the shape of its answer, and mark the result as an error (on MCP, isError).",
  },
  'fault-gets-no-answer': {
    severity: 'error',
    title: 'A failure behind the skill leaves the call unanswered',
    meaning: 'When a service fails or hangs, the skill misses its deadline or the library crashes.',
    fix: 'Give every request a timeout, keep it and all retries within the deadline, and catch what they throw. If the skill may take longer, raise --timeout.',
  },
  'write-sent-twice': {
    severity: 'error',
    title: 'A retry sends a write twice',
    meaning:
      'After a lost connection or a server error the first request may have been applied, so a second can book or charge twice.',
    fix: 'Send the same Idempotency-Key with every try, or do not retry writes.',
  },
  'reply-misleads-user': {
    severity: 'warning',
    title: 'After this error, a model misleads the user',
    meaning:
      'Given the failed call and its message, the model claimed success or passed on technical detail.',
    fix: 'Say in plain words that nothing was done, and leave out what a user should not read.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
