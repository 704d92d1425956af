import type { Outcome, Request } from '../core/call.ts'
import type { Connection } from '../core/connection.ts'
import type { Pace } from './pace.ts'

/**
 * Sends the requests until the library crashes or gives no answer at all for `timeoutMs`: waiting in a queue
 * is no hang. Gives an outcome for each that was sent by then. `onLoss` hears of a crash or hang at once.
 */
export function sendUntilLost(
  connection: Connection,
  requests: readonly Request[],
  { window, bundle, timeoutMs }: Pace & { timeoutMs: number },
  onLoss: (outcome: Outcome) => void,
): Promise<Outcome[]> {
  const bundleSize = connection.sendBundle ? bundle : 1
  const outcomes: Outcome[] = []
  let sent = 0
  let answered = 0
  let isLost = false

  return new Promise((resolve) => {
    const deadline = setTimeout(() => {
      const timedOut: Outcome = { kind: 'timed-out', text: `No answer came within ${timeoutMs / 1000} s.` }
      lose(timedOut)
      resolve(Array.from({ length: sent }, (_, at) => outcomes[at] ?? timedOut))
    }, timeoutMs)

    function lose(outcome: Outcome): void {
      isLost = true
      onLoss(outcome)
    }

    function receive(first: number, received: readonly Outcome[]): void {
      received.forEach((outcome, at) => {
        outcomes[first + at] = outcome
        if (outcome.kind === 'crashed') lose(outcome)
      })
      answered += received.length
      if (answered === (isLost ? sent : requests.length)) {
        clearTimeout(deadline)
        resolve(outcomes)
      } else if (!isLost) {
        deadline.refresh()
        sendMore()
      }
    }

    function sendMore(): void {
      while (sent < requests.length && sent - answered < window) {
        const first = sent
        sent = Math.min(requests.length, first + bundleSize)
        if (bundleSize === 1) void connection.send(requests[first]!).then((one) => receive(first, [one]))
        else void connection.sendBundle?.(requests.slice(first, sent)).then((all) => receive(first, all))
      }
    }

    sendMore()
  })
}
