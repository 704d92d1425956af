import { constants } from 'node:fs'
import { untrappedMark } from './descriptors.ts'
import { auditArchitecture, call, numberOf, type Syscall, words } from './syscalls.ts'

const [ALLOW, NOTIFY, FAIL_WITH_ENOSYS] = [0x7fff0000, 0x7fc00000, 0x50000 | 38]
const [LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06]
const SET_MODE_FILTER = 1
/** SPEC_ALLOW keeps the processor at full speed. WAIT_KILLABLE_RECV keeps signals from repeating a call. */
const [SPEC_ALLOW, NEW_LISTENER, WAIT_KILLABLE_RECV] = [4, 8, 32]
const firstX32Call = 0x40000000
const writing = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC

type Instruction = [code: number, operand: number, skipIfTrue?: number, skipIfFalse?: number]

const argument = (index: number, half = 0): Instruction => [LOAD, 16 + 8 * index + 4 * half]
const notifyIf = (test: number, operand: number): Instruction[] => [
  [test, operand, 0, 1],
  [RETURN, NOTIFY],
]
const allowIfEqual = (operand: number): Instruction[] => [
  [IF_EQUAL, operand, 0, 1],
  [RETURN, ALLOW],
]
const hasBits = (index: number, bits: number, half?: number): Instruction[] => [
  argument(index, half),
  ...notifyIf(IF_ANY_BIT, bits),
]

/** Reading, and sending on a connection that was already allowed, never leave the kernel. */
const conditions: Partial<Record<Syscall, Instruction[]>> = {
  open: [...hasBits(1, writing), [RETURN, ALLOW]],
  openat: [...hasBits(2, writing), [RETURN, ALLOW]],
  sendto: [...hasBits(4, 0xffffffff), ...hasBits(4, 0xffffffff, 1), [RETURN, ALLOW]],
  sendmsg: [argument(3), ...allowIfEqual(untrappedMark), [RETURN, NOTIFY]],
  kill: [argument(1), ...allowIfEqual(0), [RETURN, NOTIFY]],
  // Its requests pass no filter. Programs fall back to plain calls.
  io_uring_setup: [[RETURN, FAIL_WITH_ENOSYS]],
}

function compile(trapped: readonly Syscall[]): Instruction[] {
  const branches = [...trapped, 'io_uring_setup' as const].flatMap((name): Instruction[] => {
    const number = numberOf(name)
    const body: Instruction[] = conditions[name] ?? [[RETURN, NOTIFY]]
    return number === undefined ? [] : [[IF_EQUAL, number, 0, body.length], ...body]
  })
  return [
    [LOAD, 4],
    [IF_EQUAL, auditArchitecture, 1, 0],
    [RETURN, FAIL_WITH_ENOSYS],
    [LOAD, 0],
    [IF_AT_LEAST, firstX32Call, 0, 1],
    [RETURN, FAIL_WITH_ENOSYS],
    ...branches,
    [RETURN, ALLOW],
  ]
}

/**
 * From now on these calls, by this thread and all that it starts, wait for an answer on the descriptor that is
 * returned. Once that is closed, they fail.
 */
export function installFilter(trapped: readonly Syscall[]): number {
  const instructions = compile(trapped)
  const program = Buffer.alloc(instructions.length * 8)
  instructions.forEach(([code, operand, skipIfTrue = 0, skipIfFalse = 0], at) => {
    program.writeUInt16LE(code, at * 8)
    program.writeUInt8(skipIfTrue, at * 8 + 2)
    program.writeUInt8(skipIfFalse, at * 8 + 3)
    program.writeUInt32LE(operand, at * 8 + 4)
  })
  const flags = SPEC_ALLOW | NEW_LISTENER | WAIT_KILLABLE_RECV
  return call('seccomp', SET_MODE_FILTER, flags, words(instructions.length, program))
}
