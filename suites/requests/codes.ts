import type { CodeInfo } from '../../harness/core/finding.ts'

export const codes = {
  'argument-not-sent': {
    severity: 'error',
    title: 'An argument changes neither a request nor the answer',
    meaning:
      'The model believes that it has filtered, paged or stored something, and the upstream never heard of it. It is a warning where the argument may be only for display.',
    fix: 'Put the argument into the request, or take it out of the schema.',
  },
  'id-not-sent': {
    severity: 'error',
    title: 'An id is missing from the request',
    meaning: 'The skill acts on the same record whichever one it is asked for.',
    fix: 'Build the request from the id that was given.',
  },
  'wrong-value-sent': {
    severity: 'error',
    title: "Another value stands in an argument's place",
    meaning:
      'Two arguments are swapped, or one arrives inverted, shifted, escaped twice or as "undefined". The upstream then answers another question.',
    fix: 'Compare the request with the arguments, and leave out what was not given.',
  },
  'unescaped-in-request': {
    severity: 'error',
    title: "Text changes the request's structure",
    meaning:
      "An argument is pasted into a path, query or body. Ordinary text is cut short, and text that a model has read can reach another endpoint with the library's credentials.",
    fix: "Escape each path segment (encodeURIComponent, quote(text, safe=''), url.PathEscape), and let the HTTP client encode the query and the body.",
  },
  'read-sends-write': {
    severity: 'error',
    title: 'A read-only skill sends a method that writes',
    meaning:
      'Clients run read-only skills without asking the user. A POST is a warning, since many searches use it.',
    fix: 'Correct the method, or the readOnlyHint.',
  },
  'write-sends-only-reads': {
    severity: 'error',
    title: 'A skill that writes sends only reads',
    meaning: 'It reports a success, and the upstream has changed nothing.',
    fix: 'Send the method that the API asks for. Most clients fall back to GET.',
  },
  'credential-to-other-host': {
    severity: 'error',
    title: 'A credential goes to another host',
    meaning: 'Whoever runs that host, or can make a model name it, gets the credential.',
    fix: 'Attach the credential only to requests for the host that it belongs to.',
  },
  'credential-not-sent': {
    severity: 'warning',
    title: 'A request lacks the credential that the others carry',
    meaning: 'Unless the endpoint is public, the upstream will refuse it.',
    fix: 'Send it through the client that the other skills use.',
  },
  'request-breaks-openapi': {
    severity: 'error',
    title: "A request breaks the upstream's OpenAPI file",
    meaning:
      'The arguments were valid, and the upstream would refuse the request or ignore a part of it. A value that is only passed on for the upstream to judge is a warning.',
    fix: "Make the request fit the operation, or narrow the skill's schema to what the upstream takes.",
  },
  'unexpected-request': {
    severity: 'error',
    title: 'A case does not send the requests that it expects',
    meaning:
      "A step's expect.requests lists a request that the call did not make, or says that it makes none.",
    fix: 'Correct the request, or the case if the change is meant.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
