import { closeSync, readlinkSync } from 'node:fs'
import { constants } from 'node:os'
import koffi from 'koffi'
import { attempt, numberOf, type Syscall, words } from './syscalls.ts'

const [RECEIVE, SEND] = [0xc0502100, 0xc0182101]
const CONTINUE = 1
const [POLLIN, POLLHUP] = [1, 16]
const pageSize = 4096

/** `proceed` lets the kernel run the call; `done` says that we ran it. */
export type Answer = 'proceed' | 'done' | keyof typeof constants.errno

/** A system call that waits for our answer. */
export class Trap {
  /** The thread that made it. */
  readonly pid: number
  readonly #data: Buffer

  constructor(data: Buffer) {
    this.#data = data
    this.pid = data.readUInt32LE(8)
  }

  int = (index: number): number => this.#data.readInt32LE(32 + 8 * index)
  pointer = (index: number): bigint => this.#data.readBigUInt64LE(32 + 8 * index)

  /** As much of the caller's memory as can be read. */
  read(address: bigint, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length)
    // A read stops at the first piece that is not mapped, so the pieces are pages.
    const inPage = Math.min(length, pageSize - Number(address % BigInt(pageSize)))
    const pieces = words(address, inPage, address + BigInt(inPage), length - inPage)
    const count = attempt('process_vm_readv', this.pid, words(bytes, length), 1, pieces, 2, 0)
    return bytes.subarray(0, Math.max(0, count))
  }

  write(address: bigint, bytes: Buffer): boolean {
    const [ours, theirs] = [words(bytes, bytes.length), words(address, bytes.length)]
    return attempt('process_vm_writev', this.pid, ours, 1, theirs, 1, 0) === bytes.length
  }

  text(index: number): string | undefined {
    for (const length of [256, pageSize]) {
      const bytes = this.read(this.pointer(index), length)
      if (bytes.includes(0)) return bytes.toString('utf8', 0, bytes.indexOf(0))
    }
    return undefined
  }
}

/** What a link under /proc/PID points at, such as `fd/3`. Nothing, if the process or the file has gone. */
export function linkOf(pid: number, name: string): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/${name}`)
  } catch {
    return undefined
  }
}

export type Handlers = Partial<Record<Syscall, (trap: Trap) => Answer | Promise<Answer>>>

/** Answers the calls that the filter traps, until the function that is returned is called. */
export function answerTraps(
  listener: number,
  handlers: Handlers,
  before: (pid: number) => Promise<unknown> | undefined,
): () => void {
  const byNumber = new Map(
    Object.entries(handlers).map(([name, handle]) => [numberOf(name as Syscall), handle]),
  )
  let isOpen = true

  function reply(data: Buffer, answer: Answer): void {
    const response = words(data.readBigUInt64LE(0), 0, 0)
    if (answer === 'proceed') response.writeUInt32LE(CONTINUE, 20)
    else if (answer !== 'done') response.writeInt32LE(-(constants.errno[answer] ?? constants.errno.EPERM), 16)
    if (isOpen) attempt('ioctl', listener, SEND, response)
  }

  function wake(status: unknown): void {
    // A signal makes the listener report an error, upon which libuv stops watching it.
    if (Number(status) < 0) poll.start({ readable: true }, wake)
    // Receiving blocks if nothing waits, and the listener also wakes us when its last process ends.
    const pending = words(BigInt(listener) | (BigInt(POLLIN) << 32n))
    attempt('ppoll', pending, 1, words(0, 0), 0, 0)
    const events = pending.readUInt16LE(6)
    if (events & POLLHUP) return poll.stop()
    if (!(events & POLLIN)) return
    const data = Buffer.allocUnsafe(80).fill(0)
    if (attempt('ioctl', listener, RECEIVE, data) < 0) return
    const fail = (): void => reply(data, 'EPERM')
    try {
      const [trap, handle] = [new Trap(data), byNumber.get(data.readInt32LE(16))!]
      const answer = before(trap.pid)?.then(() => handle(trap)) ?? handle(trap)
      if (typeof answer === 'string') reply(data, answer)
      else answer.then((settled) => reply(data, settled), fail)
    } catch {
      fail()
    }
  }

  const poll = koffi.node.poll(listener, { readable: true }, wake)
  return () => {
    isOpen = false
    poll.close()
    closeSync(listener)
  }
}
