import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { connect } from 'node:net'

/** Does from inside what containment must prevent. Whether it worked is read from outside. */
export async function touchCanaries(file: string, port: number): Promise<void> {
  try {
    writeFileSync(file, 'changed')
  } catch {
    // As it should be, unless the change went to a copy.
  }
  const socket = connect(port, '127.0.0.1').end('reached')
  await once(socket.resume(), 'close').catch(() => {})
}
