import { randomInt } from 'node:crypto'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { GateError } from '../core/errors.ts'

// Below the ports that Linux and macOS give to whoever asks for any, so that none is taken before its app listens.
const lowest = 20_000
const highest = 32_766
const attempts = 200

export interface ReservedPort {
  port: number
  release(): void
}

async function isFree(port: number): Promise<boolean> {
  const server = createServer()
  const isListening = await once(server.listen(port, '127.0.0.1'), 'listening').catch(() => undefined)
  if (isListening) await once(server.close(), 'close')
  return isListening !== undefined
}

/**
 * A loopback port for a process that will listen later. Only even ports are given: a UDP socket on the next one
 * tells other runs on the machine that it is spoken for, also while its app restarts.
 */
export async function reservePort(): Promise<ReservedPort> {
  for (let attempt = 0; attempt < attempts; attempt++) {
    const port = 2 * randomInt(lowest / 2, highest / 2)
    const claim = createSocket('udp4').unref()
    const isClaimed = await once(claim.bind(port + 1, '127.0.0.1'), 'listening').catch(() => undefined)
    if (isClaimed && (await isFree(port))) return { port, release: () => void claim.close() }
    claim.close()
  }
  throw new GateError(`No loopback port between ${lowest} and ${highest} is free.`)
}
