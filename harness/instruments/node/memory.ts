import { connect } from 'node:net'
import { setup } from './link.ts'

let collect: (() => void) | undefined

/** Answers each byte from skillgate with a line of `pid bytes`. Every worker thread answers for its own heap. */
export function serveMemory(): void {
  const socket = connect(setup.memoryPort, '127.0.0.1').unref()
  socket.on('error', () => socket.destroy())
  socket.on('data', async () => socket.write(`${process.pid} ${await retainedBytes()}\n`))
}

async function retainedBytes(): Promise<number> {
  const [v8, vm] = await Promise.all([import('node:v8'), import('node:vm')])
  if (!collect) {
    v8.setFlagsFromString('--expose-gc')
    collect = vm.runInNewContext('gc') as () => void
  }
  // The second collection frees what the weak callbacks of the first let go of, such as buffers.
  collect()
  collect()
  const { heapUsed, external } = process.memoryUsage()
  return heapUsed + external
}
