import ms from 'ms'
import type { Readable, Writable } from 'node:stream'
import { GateError } from '../core/errors.ts'
import type { Child } from '../core/launcher.ts'
import { describeExit } from '../system/child.ts'
import { within } from '../system/wait.ts'
import { LinePeer } from './rpc.ts'

/** A peer whose requests end as crashes once the child has gone. */
export function peerOf(child: Child, input: Readable, output: Writable): LinePeer {
  const peer = new LinePeer(input, output)
  void child.exited.then((exit) =>
    peer.abandon({ kind: 'crashed', text: `The library ${describeExit(child, exit)}` }),
  )
  return peer
}

/** Waits for a library to get ready. `clues` is whatever it has printed, for when it never does. */
export async function awaitStart<Ready>(
  ready: Promise<Ready>,
  timeoutMs: number,
  clues: () => string = () => '',
): Promise<Ready> {
  const result = await within(timeoutMs, ready)
  if (result !== undefined) return result
  const printed = clues().trim().slice(-1000)
  throw new GateError(
    `The library did not start within ${ms(timeoutMs)}. If it needs longer, raise "startTimeout".${printed && ` It printed:\n${printed}`}`,
  )
}
