import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import type { Backend } from './backend.ts'
import type { Boundary } from './boundary.ts'

/** Throws unless a contained process can neither change a file of ours nor reach a port of ours. */
export async function proveContainment(
  backend: Pick<Backend, 'touchCanaries'>,
  boundary: Boundary,
  file: string,
): Promise<void> {
  let wasReached = false
  const server = createServer((socket) => {
    wasReached = true
    socket.destroy()
  })
  writeFileSync(file, 'whole')
  await once(server.listen(0, '127.0.0.1'), 'listening')
  boundary.isSealed = true
  try {
    await backend.touchCanaries(file, (server.address() as AddressInfo).port)
  } finally {
    boundary.isSealed = false
    boundary.takeRefusals()
    server.close()
  }
  if (readFileSync(file, 'utf8') !== 'whole') throw new Error('a contained process changed the canary file')
  if (wasReached) throw new Error('a contained process reached the canary port')
}
