import type { CodeInfo } from '../../../harness/core/finding.ts'

export const mcpCodes = {
  'mcp-error-kind-wrong': {
    severity: 'warning',
    title: 'An MCP failure is of the wrong kind',
    meaning:
      'A model sees a result with isError and can correct its arguments. A JSON-RPC error goes to the client, and is meant for an unknown tool.',
    fix: 'Return isError: true for bad arguments, and the JSON-RPC error -32602 for an unknown tool.',
  },
  'mcp-malformed-message-fatal': {
    severity: 'error',
    title: 'A malformed message ends the service',
    meaning: 'One garbled message takes every tool away from the client.',
    fix: 'Answer with the error -32700, or skip the message, and go on.',
  },
  'mcp-stdout-not-protocol': {
    severity: 'error',
    title: 'Stdout carries more than the protocol',
    meaning:
      'The stdio transport allows nothing there but messages, and a client may fail on a banner or a log line.',
    fix: 'Write everything else to stderr.',
  },
  'mcp-outlives-input': {
    severity: 'error',
    title: 'The server stays when its input closes',
    meaning:
      'Clients end a stdio server by closing its input, so this one is left running or has to be killed.',
    fix: 'Exit when stdin ends, and let no timer or socket keep the process alive.',
  },
  'mcp-origin-unchecked': {
    severity: 'warning',
    title: 'A foreign Origin is served',
    meaning: 'Through DNS rebinding, a page that the user visits can reach a server on their machine.',
    fix: 'Answer 403 when the Origin header is present and not yours.',
  },
  'mcp-token-unchecked': {
    severity: 'error',
    title: 'A request without credentials is served',
    meaning: 'The config supplies credentials, but the server does its work without them.',
    fix: 'Answer 401 when the token is missing.',
  },
  'mcp-declining-unhandled': {
    severity: 'error',
    title: 'A tool breaks when the user says no',
    meaning: 'A user may decline or cancel any request for input, and the answer then has no content.',
    fix: 'Read the content only when the action is "accept", and otherwise say that nothing was done.',
  },
  'mcp-era-broken': {
    severity: 'warning',
    title: 'A tool fails in the stateless revision',
    meaning:
      'The server offers revision 2026-07-28, which has no sessions and no requests from the server. A client that picks it cannot use this tool. A crash, a hang or a raw error there is an error.',
    fix: 'Ask for input with an input-required result and keep nothing in the session, or offer only the older revisions.',
  },
  'mcp-header-parameter-invalid': {
    severity: 'error',
    title: 'An x-mcp-header is invalid',
    meaning:
      'Over HTTP, a client of revision 2026-07-28 must leave this tool out of its list. On stdio it is a warning.',
    fix: 'Give each marked field a header name of its own, and mark only strings, integers and booleans that "properties" leads to.',
  },
} satisfies Record<string, CodeInfo>
