import { GateError } from '../core/errors.ts'
import { shellWord } from '../evidence/text.ts'

/** Something that containment kept a process from doing. */
export interface Refusal {
  kind: 'file' | 'move' | 'port' | 'socket' | 'datagram' | 'host' | 'process'
  /** A path, a host:port, or a description. */
  target: string
  /** Programs usually carry on without it, so it matters only if the call then fails. */
  minor?: boolean
  /** It will not happen after a fresh start. */
  cured?: boolean
}

export const isOfConnection = ({ kind }: Refusal): boolean => kind === 'port' || kind === 'socket'

/** A program that has lost a connection may stay broken. */
export const callsForFreshStart = (refusal: Refusal): boolean =>
  isOfConnection(refusal) || refusal.cured === true

/** Why a call was not judged, with the ways on. It follows the name of a skill. */
export function explain({ kind, target }: Refusal): string {
  const vouch = `--disposable ${shellWord(target)}`
  switch (kind) {
    case 'port':
    case 'socket':
      return `it needs ${target}, which skillgate did not start; start that under "services", mock it in "upstreams", or pass ${vouch} if its data may be lost`
    case 'file':
      return `it writes to ${target}, where a change cannot be thrown away; point it at {scratch}, or pass --disposable with that file or its folder if that may be lost`
    case 'move':
      return `it moves a folder to ${target}, which lies on another mount in containment; point it at {scratch}`
    case 'process':
      return `it reaches for ${target}, which containment does not allow`
    default:
      return `it sends to ${target}, which containment does not allow`
  }
}

/** The failure of a start, with what containment may have had to do with it. */
export function withRefusal(error: unknown, refusals: readonly Refusal[]): unknown {
  const refusal = refusals.findLast(({ minor }) => !minor)
  return refusal && error instanceof GateError
    ? new GateError(`Containment may be the cause of this failure: ${explain(refusal)}.\n${error.message}`)
    : error
}
