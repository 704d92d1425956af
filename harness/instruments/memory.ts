import { createServer, type Socket } from 'node:net'
import type { RetainedMemory } from '../core/instruments.ts'
import { listenOnLoopback } from '../system/listen.ts'

const answerDeadlineMs = 10_000

export interface MemoryMeter {
  port: number
  read(): Promise<RetainedMemory[]>
  close(): void
}

/** Each preload connects here as it starts, and stays for as long as its process or thread lives. */
export async function openMemoryMeter(): Promise<MemoryMeter> {
  const sockets = new Set<Socket>()
  const server = createServer((socket) => {
    sockets.add(socket.unref().resume())
    socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket))
  })
  const port = await listenOnLoopback(server.unref())
  return {
    port,
    async read() {
      const totals = new Map<number, number>()
      for (const answer of await Promise.all([...sockets].map(ask)))
        if (answer) totals.set(answer.pid, (totals.get(answer.pid) ?? 0) + answer.bytes)
      return [...totals].map(([pid, bytes]) => ({ pid, bytes }))
    },
    close() {
      server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}

/** Nothing, if the process ends first or is too stuck to answer. */
function ask(socket: Socket): Promise<RetainedMemory | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(settle, answerDeadlineMs)
    function settle(line?: unknown): void {
      clearTimeout(timer)
      socket.off('data', settle).off('close', settle)
      const [, pid, bytes] = /(\d+) (\d+)\n$/.exec(String(line)) ?? []
      resolve(pid ? { pid: Number(pid), bytes: Number(bytes) } : undefined)
    }
    socket.on('data', settle).on('close', settle).write('?')
  })
}
