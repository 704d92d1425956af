import { call, words } from './syscalls.ts'

const [AF_UNIX, SOCK_STREAM, SOCK_CLOEXEC] = [1, 1, 0o2000000]
const [SOL_SOCKET, SCM_RIGHTS, MSG_CMSG_CLOEXEC, MSG_NOSIGNAL] = [1, 1, 0x40000000, 0x4000]
const headerLength = 16

/** In an argument that `sendmsg` ignores. The filter lets it by, or its own listener could never be handed over. */
export const untrappedMark = 0x536b6c67

export function socketPair(): [number, number] {
  const pair = Buffer.alloc(8)
  call('socketpair', AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair)
  return [pair.readInt32LE(0), pair.readInt32LE(4)]
}

const messageWith = (control: Buffer): Buffer =>
  words(0, 0, words(Buffer.alloc(1), 1), 1, control, control.length, 0)

/** Passes open files to another process. Node's own way would start to read from them there. */
export function sendDescriptors(socket: number, descriptors: readonly number[]): void {
  const control = Buffer.alloc(headerLength + 4 * descriptors.length)
  control.writeUInt32LE(control.length, 0)
  control.writeInt32LE(SOL_SOCKET, 8)
  control.writeInt32LE(SCM_RIGHTS, 12)
  descriptors.forEach((descriptor, at) => control.writeInt32LE(descriptor, headerLength + 4 * at))
  call('sendmsg', socket, messageWith(control), MSG_NOSIGNAL, untrappedMark)
}

export function receiveDescriptors(socket: number): number[] {
  const control = Buffer.alloc(headerLength + 4 * 4)
  call('recvmsg', socket, messageWith(control), MSG_CMSG_CLOEXEC)
  const count = (control.readUInt32LE(0) - headerLength) / 4
  return Array.from({ length: count }, (_, at) => control.readInt32LE(headerLength + 4 * at))
}
