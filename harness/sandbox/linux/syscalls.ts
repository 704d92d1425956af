import { getSystemErrorName } from 'node:util'
import koffi from 'koffi'

/** Numbers on x86-64 and on arm64, which lacks the calls that have an `at` form. */
const table = {
  open: [2],
  creat: [85],
  openat: [257, 56],
  openat2: [437, 437],
  truncate: [76, 45],
  rename: [82],
  renameat: [264, 38],
  renameat2: [316, 276],
  mkdir: [83],
  mkdirat: [258, 34],
  mknodat: [259, 33],
  rmdir: [84],
  unlink: [87],
  unlinkat: [263, 35],
  link: [86],
  linkat: [265, 37],
  symlink: [88],
  symlinkat: [266, 36],
  chmod: [90],
  fchmod: [91, 52],
  fchmodat: [268, 53],
  fchmodat2: [452, 452],
  chown: [92],
  lchown: [94],
  fchown: [93, 55],
  fchownat: [260, 54],
  utime: [132],
  utimes: [235],
  utimensat: [280, 88],
  setxattr: [188, 5],
  lsetxattr: [189, 6],
  removexattr: [197, 14],
  lremovexattr: [198, 15],
  connect: [42, 203],
  listen: [50, 201],
  sendto: [44, 206],
  sendmsg: [46, 211],
  sendmmsg: [307, 269],
  kill: [62, 129],
  rt_sigqueueinfo: [129, 138],
  pidfd_open: [434, 434],
  io_uring_setup: [425, 425],
  ioctl: [16, 29],
  ppoll: [271, 73],
  recvmsg: [47, 212],
  socketpair: [53, 199],
  wait4: [61, 260],
  getxattr: [191, 8],
  capget: [125, 90],
  capset: [126, 91],
  prctl: [157, 167],
  mount: [165, 40],
  umount2: [166, 39],
  mount_setattr: [442, 442],
  process_vm_readv: [310, 270],
  process_vm_writev: [311, 271],
  seccomp: [317, 277],
  landlock_create_ruleset: [444, 444],
  landlock_add_rule: [445, 445],
  landlock_restrict_self: [446, 446],
} satisfies Record<string, number[]>

export type Syscall = keyof typeof table

const column = ['x64', 'arm64'].indexOf(process.arch)
if (column < 0) throw new Error(`its system calls are not known for ${process.arch}`)

export const numberOf = (name: Syscall): number | undefined => (table[name] as number[])[column]
export const auditArchitecture = [0xc000003e, 0xc00000b7][column]!
export const AT_FDCWD = -100
export const O_PATH = 0o10000000

const syscall = koffi.load(null).func('long syscall(long, long, long, long, long, long, long)')

type Word = number | bigint | Buffer

/** A C array of 64-bit words, in which a buffer stands for its address. */
export function words(...values: Word[]): Buffer {
  const array = Buffer.allocUnsafe(values.length * 8)
  values.forEach((value, at) => array.writeBigUInt64LE(BigInt.asUintN(64, BigInt(plain(value))), at * 8))
  // What is known only by its address would be collected.
  return Object.assign(array, { values })
}

export const cString = (text: string): Buffer => Buffer.from(`${text}\0`)

const plain = (value: Word): number | bigint => (typeof value === 'object' ? koffi.address(value) : value)

/** The result of a system call, which is negative if it failed. */
export function attempt(name: Syscall, ...args: Word[]): number {
  const [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0] = args.map(plain)
  return Number(syscall(numberOf(name), a, b, c, d, e, f))
}

export function call(name: Syscall, ...args: Word[]): number {
  const result = attempt(name, ...args)
  if (result < 0) throw new Error(`${name} failed with ${getSystemErrorName(-koffi.errno())}`)
  return result
}
