import type { Outcome, Request } from '../core/call.ts'
import type { Connection } from '../core/connection.ts'
import { mapStrings } from '../core/json.ts'
import type { Sandbox } from '../sandbox/index.ts'

/** For a library that runs from a copy of the project: it is sent the copy's paths, and we see the real ones. */
export function withRealPaths(connection: Connection, { inward, outward }: Sandbox): Connection {
  const { send, sendBundle } = connection
  const into = (request: Request): Request =>
    request.kind === 'call' ? { ...request, args: mapStrings(request.args, inward) } : request
  const outOf = (outcome: Outcome): Outcome => mapStrings(outcome, outward)
  return Object.assign(Object.create(connection) as Connection, {
    send: (request: Request) => send.call(connection, into(request)).then(outOf),
    sendBundle:
      sendBundle &&
      (async (requests: readonly Request[]) =>
        (await sendBundle.call(connection, requests.map(into))).map(outOf)),
  })
}
