import type { CodeInfo } from '../../../harness/core/finding.ts'

export const webCodes = {
  'web-content-type-wrong': {
    severity: 'error',
    title: 'JSON is served as another type',
    meaning: 'Clients do not parse it, and as HTML, text that a user sent can run in a browser.',
    fix: 'Send Content-Type: application/json.',
  },
  'web-echo-unescaped': {
    severity: 'warning',
    title: 'Repeated text is served as HTML',
    meaning:
      'A browser that shows the answer runs whatever the arguments held. Express serves any string as HTML.',
    fix: 'Send text as text/plain or as JSON, or escape it.',
  },
  'web-refusal-as-failure': {
    severity: 'warning',
    title: 'Invalid arguments get a 5xx',
    meaning:
      "The client's mistake is reported as the server's, so clients retry it and monitors raise alarms.",
    fix: 'Answer 400 or 422 when the library refuses the arguments.',
  },
  'web-bad-body-mishandled': {
    severity: 'error',
    title: 'An unreadable body gets no 4xx',
    meaning:
      "A body that is malformed or of another type is the client's mistake. A 5xx invites retries, and a 2xx hides it.",
    fix: 'Answer 400 for malformed JSON and 415 for another content type.',
  },
  'web-body-unlimited': {
    severity: 'error',
    title: 'An oversized body gets no 4xx',
    meaning: 'One request can use up the memory of the app.',
    fix: 'Answer 413 past a limit. If bodies this large are meant to pass, raise "protocol.oversizedBytes".',
  },
  'web-error-shows-stack': {
    severity: 'error',
    title: 'An error page shows a stack trace',
    meaning: 'It tells a stranger the paths and packages of the app.',
    fix: 'Add an error handler that answers with a short message.',
  },
  'web-origin-blocked': {
    severity: 'error',
    title: 'An allowed origin cannot call the app',
    meaning: 'In a browser, the preflight or the answer lacks the CORS headers.',
    fix: 'Answer OPTIONS with a 2xx, and send Access-Control-Allow-Origin and Access-Control-Allow-Headers.',
  },
  'web-origin-unchecked': {
    severity: 'error',
    title: 'A foreign origin can call the app',
    meaning: 'Any page that a user visits can run skills and read the answers.',
    fix: 'Send Access-Control-Allow-Origin only to origins on your list. For a public API, set "origins" to "*".',
  },
} satisfies Record<string, CodeInfo>
