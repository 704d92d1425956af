import { existsSync } from 'node:fs'
import { isIPv4 } from 'node:net'
import { isOnThisMachine } from '../../system/hosts.ts'
import { servedPorts } from '../../system/listen.ts'
import type { Boundary } from '../boundary.ts'
import type { Address } from '../disposables.ts'
import { Relays } from '../relays.ts'
import { resolvePath } from './files.ts'
import { type Answer, type Handlers, linkOf, type Trap } from './notifications.ts'
import type { ProcessTree } from './processes.ts'
import { listenersOn, unixSockets } from './sockets.ts'
import { AT_FDCWD, attempt, cString } from './syscalls.ts'

const [AF_UNIX, AF_INET, AF_INET6] = [1, 2, 10]
const dnsPort = 53
/** Name lookups and the system log. */
const systemSockets =
  /^(?:\/var)?\/run\/(?:nscd|avahi-daemon|systemd\/(?:resolve|userdb|journal))\/|^\/dev\/log$|^\/var\/lib\/sss\//

export interface ConnectionRules {
  boundary: Boundary
  processes: ProcessTree
  /** Whether a socket at this path lies among the files that are thrown away. */
  isThrowAway(path: string): boolean
}

interface OpenSocket {
  pid: number
  descriptor: number
  inode: number
}

function socketOf(trap: Trap): OpenSocket {
  const [pid, descriptor] = [trap.pid, trap.int(0)]
  return { pid, descriptor, inode: Number(linkOf(pid, `fd/${descriptor}`)?.slice('socket:['.length, -1)) }
}

const isOpen = ({ pid, descriptor, inode }: OpenSocket): boolean =>
  linkOf(pid, `fd/${descriptor}`) === `socket:[${inode}]`

function isDatagram(trap: Trap): boolean {
  const name = Buffer.alloc(32)
  const path = cString(`/proc/${trap.pid}/fd/${trap.int(0)}`)
  attempt('getxattr', path, cString('system.sockprotoname'), name, name.length)
  return /^(?:UDP|PING|RAW)/.test(name.toString())
}

function addressIn(bytes: Buffer): Address {
  const port = bytes.readUInt16BE(2)
  const isMapped = bytes.toString('hex', 8, 20) === 'ffff'.padStart(24, '0')
  if (bytes.readUInt16LE() === AF_INET) return { host: bytes.subarray(4, 8).join('.'), port }
  if (isMapped) return { host: bytes.subarray(20, 24).join('.'), port }
  const groups = bytes.toString('hex', 8, 24).match(/.{4}/g)!.join(':')
  return { host: new URL(`http://[${groups}]`).hostname.slice(1, -1), port }
}

/** Decides on every connection, from any language. */
export class Connections {
  readonly #rules: ConnectionRules
  readonly #relays: Relays
  /** Contained processes listen on these, by inode. */
  readonly #listening = new Map<number, OpenSocket>()
  readonly #listenersByPort = new Map<number, number[]>()
  readonly #onceOwned = new Set<number>()
  /** Connections to Unix sockets outside. They cannot be relayed, since the far end may ask who is calling. */
  #held: (OpenSocket & { path: string })[] = []

  constructor(rules: ConnectionRules) {
    this.#rules = rules
    this.#relays = new Relays(rules.boundary)
  }

  readonly handlers: Handlers = {
    listen: (trap) => {
      const socket = socketOf(trap)
      this.#listening.set(socket.inode, socket)
      this.#listenersByPort.clear()
      return 'proceed'
    },
    connect: (trap) => this.#judge(trap, trap.pointer(1), trap.int(2), true),
    sendto: (trap) => this.#judge(trap, trap.pointer(4), trap.int(5), false),
    sendmsg: (trap) => this.#judgeMessage(trap),
    sendmmsg: (trap) => this.#judgeMessage(trap),
  }

  /** Whether what listens on this port of the machine is contained, or is a server of skillgate's. */
  owns(port: number): boolean {
    if (servedPorts().has(port)) return true
    if (this.#listening.size + this.#onceOwned.size === 0) return false
    const known = this.#listenersByPort.get(port)
    const isCurrent = known?.every(
      (inode) => !this.#listening.has(inode) || isOpen(this.#listening.get(inode)!),
    )
    const inodes = known?.length && isCurrent ? known : listenersOn(port)
    this.#listenersByPort.set(port, inodes)
    // A server of ours that has crashed has not thereby become someone else's.
    if (inodes.length === 0) return this.#onceOwned.has(port)
    const isOurs = inodes.every((inode) => this.#listening.has(inode))
    if (isOurs) this.#onceOwned.add(port)
    return isOurs
  }

  get hasListened(): boolean {
    return this.#listening.size > 0
  }

  /** A socket outside that a contained process is still connected to. */
  heldSocket(): string | undefined {
    this.#held = this.#held.filter(isOpen)
    return this.#held[0]?.path
  }

  forget(): void {
    this.#relays.close()
    this.#listening.clear()
    this.#listenersByPort.clear()
    this.#held = []
  }

  #judgeMessage(trap: Trap): Answer | Promise<Answer> {
    const header = trap.read(trap.pointer(1), 16)
    const name = header.readBigUInt64LE()
    return name === 0n ? 'proceed' : this.#judge(trap, name, header.readUInt32LE(8), false)
  }

  #judge(trap: Trap, pointer: bigint, length: number, connects: boolean): Answer | Promise<Answer> {
    const { boundary, processes } = this.#rules
    if (processes.roleOf(trap.pid) === 'operator') return 'proceed'
    const bytes = trap.read(pointer, Math.min(Math.max(length, 2), 128))
    if (bytes.length < 2) {
      boundary.refuse({ kind: 'process', target: 'the network, from a process that cannot be inspected' })
      return 'EPERM'
    }
    const family = bytes.readUInt16LE()
    if (family === AF_UNIX) return this.#judgeUnix(trap, bytes.toString('utf8', 2), connects)
    if (family !== AF_INET && family !== AF_INET6) return 'proceed'
    const dialled = addressIn(bytes)
    if (dialled.port === dnsPort || dialled.port === 0) return 'proceed'
    if (connects && !isDatagram(trap)) return this.#judgeStream(trap, pointer, bytes, dialled)
    const refusal = boundary.objectionTo(dialled)
    // Programs connect such sockets only to learn a route, and expect datagrams to be lost.
    if (refusal) boundary.refuse({ ...refusal, kind: 'datagram', minor: true })
    return refusal ? 'ENETUNREACH' : 'proceed'
  }

  async #judgeStream(trap: Trap, pointer: bigint, bytes: Buffer, dialled: Address): Promise<Answer> {
    const { boundary } = this.#rules
    const isLocal = isOnThisMachine(dialled.host)
    // A program that connects again may use the address that we wrote over its own.
    const address = (isLocal && this.#relays.destinationOf(dialled.port)) || dialled
    const redirect = (port: number | undefined): Answer => {
      if (port === undefined) return 'proceed'
      bytes.writeUInt16BE(port, 2)
      if (bytes.readUInt16LE() === AF_INET) bytes.set([127, 0, 0, 1], 4)
      else bytes.fill(0, 8, 18).set([255, 255, 127, 0, 0, 1], 18)
      return trap.write(pointer, bytes) ? 'proceed' : 'EPERM'
    }
    if (address === dialled && isLocal && (this.owns(address.port) || boundary.routes()?.mocks(address.port)))
      return redirect(await boundary.routes()?.divert(address.host, address.port))
    await boundary.resolveAllowedHosts(address)
    const refusal = boundary.objectionTo(address)
    if (refusal) {
      // With nothing there, the refusal is the machine's and not ours.
      const isVacant = refusal.kind === 'port' && listenersOn(address.port).length === 0
      if (!isVacant) boundary.refuse(refusal)
      return refusal.kind === 'port' ? 'ECONNREFUSED' : 'ENETUNREACH'
    }
    const port = await boundary.routes()?.divert(address.host, address.port)
    if (isLocal && boundary.disposables.has(address)) return redirect(port)
    try {
      const relay = await this.#relays.open(address, port)
      boundary.hasReachedOutside ||= isLocal
      boundary.startNeedsOutside ||= isLocal && boundary.mode === 'off'
      return redirect(relay)
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException
      return isIPv4(address.host) || code === 'ECONNREFUSED' ? (code as Answer) : 'ENETUNREACH'
    }
  }

  #judgeUnix(trap: Trap, name: string, connects: boolean): Answer {
    const { boundary, isThrowAway } = this.#rules
    const isAbstract = name.startsWith('\0')
    const path = isAbstract
      ? name.replaceAll('\0', '@')
      : resolvePath(trap.pid, name.replace(/\0.*/s, ''), AT_FDCWD, true)
    if (!path || systemSockets.test(path) || boundary.disposables.has(path)) return 'proceed'
    const isOurs = isAbstract
      ? unixSockets().some((socket) => socket.path === path && this.#listening.has(socket.inode))
      : isThrowAway(path) || !existsSync(`/proc/${trap.pid}/root${path}`)
    if (isOurs) return 'proceed'
    if (boundary.isSealed) {
      boundary.refuse({ kind: 'socket', target: path })
      return 'ECONNREFUSED'
    }
    boundary.hasReachedOutside = true
    if (connects) this.#held.push({ ...socketOf(trap), path })
    return 'proceed'
  }
}
