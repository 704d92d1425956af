import type { Reply } from './probes.ts'
import type { Snapshot } from './snapshot.ts'
import type { Stage } from './stage.ts'

export interface TrafficCount {
  calls: number
  failed: number
}

const intervalMs = 100

/** Sends up to ten reads a second, one at a time through each door, until the result is called. */
export function startTraffic(stage: Stage, versions: Snapshot[]): () => Promise<TrafficCount> {
  const isAnswered = ({ key, probe }: Reply): boolean =>
    probe.reads &&
    versions.every(({ facts, down }) => {
      const fact = facts.get(key)
      return down !== undefined || (fact?.kind === 'answer' && fact.reply.outcome.kind === 'ok')
    })
  const replies = [...(versions[0]?.facts.values() ?? [])].flatMap((fact) =>
    fact.kind === 'answer' && isAnswered(fact.reply) ? [fact.reply] : [],
  )
  const count: TrafficCount = { calls: 0, failed: 0 }
  const inFlight = new Map<string, Promise<void>>()

  const send = async ({ door, call }: Reply): Promise<void> => {
    // Connecting anew to a server that is up is skillgate's own doing, and no outage.
    if (stage.waits && stage.restarting && !stage.down) return
    const outcome = await (stage.doors.get(door.name) ?? door).call(call)
    count.calls++
    if (outcome.kind !== 'ok') count.failed++
  }
  // A stride through the list reaches every door within a short revert.
  let turn = 0
  const tick = (): void => {
    const reply = replies[Math.floor(((turn++ * Math.SQRT2) % 1) * replies.length)]
    if (!reply || inFlight.has(reply.door.name)) return
    inFlight.set(
      reply.door.name,
      send(reply).finally(() => inFlight.delete(reply.door.name)),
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
