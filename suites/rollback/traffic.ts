import type { Reply } from './probes.ts'
import { repliesIn, replyAt, type Snapshot } from './snapshot.ts'
import type { Deployment } from './deployment.ts'

export interface TrafficCount {
  calls: number
  failed: number
}

const intervalMs = 100

/** Sends up to ten reads a second that both versions answer, one at a time through each transport. Returns how to stop. */
export function startTraffic(
  deployment: Deployment,
  old: Snapshot,
  deployed?: Snapshot,
): () => Promise<TrafficCount> {
  const isAnswered = ({ key, probe }: Reply): boolean =>
    probe.reads && (!deployed || deployed.down !== undefined || replyAt(deployed, key)?.outcome.kind === 'ok')
  const replies = repliesIn(old).filter((reply) => reply.outcome.kind === 'ok' && isAnswered(reply))
  const count: TrafficCount = { calls: 0, failed: 0 }
  const inFlight = new Map<string, Promise<void>>()

  const send = async ({ transport, call }: Reply): Promise<void> => {
    // Connecting anew to a server that is up is skillgate's own doing, and no outage.
    if (deployment.waits && deployment.restarting && !deployment.down) return
    const outcome = await (deployment.transports.get(transport.name) ?? transport).call(call)
    count.calls++
    if (outcome.kind !== 'ok') count.failed++
  }
  // A stride through the list reaches every transport within a short revert.
  let turn = 0
  const tick = (): void => {
    const reply = replies[Math.floor(((turn++ * Math.SQRT2) % 1) * replies.length)]
    if (!reply || inFlight.has(reply.transport.name)) return
    inFlight.set(
      reply.transport.name,
      send(reply).finally(() => inFlight.delete(reply.transport.name)),
    )
  }
  tick()
  const timer = setInterval(tick, intervalMs)

  return async () => {
    clearInterval(timer)
    await Promise.all(inFlight.values())
    return count
  }
}
