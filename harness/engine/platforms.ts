import type { Call, Outcome } from '../core/call.ts'
import type { Connection } from '../core/connection.ts'
import { GateError } from '../core/errors.ts'
import type { Platforms } from '../core/platform.ts'
import type { NetworkGate } from './network.ts'

/** The supervisor keeps the real deadline. */
const neverMs = 2 ** 31 - 1

/** Direct calls that a platform carries. The engine has seen these, so the platform's report is not counted. */
export const carriedDirectCalls = new WeakSet<Call>()

/** Gives declarations that have no handlers a live platform to carry their calls. */
export async function callingThroughPlatform(
  declared: Connection,
  platforms: Platforms,
): Promise<Connection> {
  const live = await platforms.live()
  const carrier = live.find(({ name }) => name === 'web') ?? live[0]
  if (!carrier) throw new GateError('No platform is live.')
  return {
    ...declared,
    get pids() {
      return platforms.pids()
    },
    sendBundle: undefined,
    async send(request): Promise<Outcome> {
      if (request.kind !== 'call') return declared.send(request)
      carriedDirectCalls.add(request)
      return carrier.call(request, neverMs)
    },
    close: () => platforms.stop(),
  }
}

/** Apps start with the network guard off, as the library does. */
export function startingUnguarded(platforms: Platforms, network: NetworkGate): Platforms {
  let started: ReturnType<Platforms['live']> | undefined
  return {
    ...platforms,
    live: () => (started ??= network.duringStart(platforms.live)),
    stop() {
      started = undefined
      return platforms.stop()
    },
  }
}
