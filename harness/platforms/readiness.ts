import { once } from 'node:events'
import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import ms from 'ms'
import { request } from 'undici'
import { GateError } from '../core/errors.ts'
import type { Child, Exit, Launcher, LaunchOptions } from '../core/launcher.ts'
import type { Readiness } from '../core/settings/platform.ts'
import { describeExit } from '../system/child.ts'
import { bareHost, portOf } from '../system/hosts.ts'
import { within } from '../system/wait.ts'

const pollMs = 25
const attemptMs = 2000

export function parseUrl(text: string, owner: string): URL {
  if (!URL.canParse(text)) throw new GateError(`${owner} has an invalid URL: ${text}`)
  return new URL(text)
}

export async function takesConnections(url: URL): Promise<boolean> {
  const socket = connect({ host: bareHost(url.hostname), port: Number(portOf(url)) })
  const connected = await within(
    attemptMs,
    once(socket, 'connect').catch(() => undefined),
  )
  // With nothing listening, a socket that happens to be given that very port connects to itself.
  const isOwn = socket.localPort === socket.remotePort
  socket.destroy()
  return connected !== undefined && !isOwn
}

async function answersWell(url: URL): Promise<boolean> {
  try {
    const { statusCode, body } = await request(url, { reset: true, signal: AbortSignal.timeout(attemptMs) })
    await body.dump()
    return statusCode < 400
  } catch {
    return false
  }
}

/** Something to wait for. */
export interface Condition {
  /** Completes "waited for …". */
  description: string
  /** Where the process will listen, if the condition shows it. */
  address?: URL
  holds(printed: string): Promise<boolean> | boolean
}

export function listening(address: URL): Condition {
  return {
    description: `${address.host} to take connections`,
    address,
    holds: () => takesConnections(address),
  }
}

export function conditionOf(ready: Readiness, launcher: Launcher, options: LaunchOptions): Condition {
  if ('output' in ready)
    return {
      description: `it to print "${ready.output}"`,
      holds: (printed) => printed.includes(ready.output),
    }
  if ('port' in ready)
    return listening(parseUrl(launcher.expand(`http://localhost:${ready.port}`), '"ready"'))
  if ('url' in ready) {
    const address = parseUrl(launcher.expand(ready.url), '"ready"')
    return { description: `${address.href} to answer`, address, holds: () => answersWell(address) }
  }
  return {
    description: `"${ready.command.join(' ')}" to succeed`,
    holds: async () =>
      (await launcher.run(ready.command, { ...options, role: 'operator', timeoutMs: attemptMs })).code === 0,
  }
}

/** Waits for the condition, or throws a `GateError` that says what `subject` did in the meantime. */
export async function awaitCondition(
  subject: string,
  condition: Condition,
  timeoutMs: number,
  child?: Child,
): Promise<void> {
  let stdout = ''
  let exit: Exit | undefined
  const listen = (chunk: Buffer): string => (stdout = stdout.slice(-65_536) + chunk.toString())
  const printed = (): string => `${stdout}\n${child?.stderrTail() ?? ''}`.trim()
  child?.stdout.on('data', listen)
  void child?.exited.then((ended) => (exit = ended))

  const deadline = performance.now() + timeoutMs
  while (!(await condition.holds(printed()))) {
    // A command that exits with 0 may have left a daemon behind, as `docker compose up -d` does.
    if (child && exit && exit.code !== 0)
      throw new GateError(`${subject} ${describeExit(child, exit)}\n${stdout.slice(-1000)}`.trim())
    if (performance.now() > deadline) {
      const clues = [
        exit && `It ${exit.description}.`,
        printed() && `It printed:\n${printed().slice(-1000)}`,
      ].filter(Boolean)
      const waited = `skillgate waited ${ms(timeoutMs)} ("startTimeout") for ${condition.description}.`
      throw new GateError([`${subject} is not ready: ${waited}`, ...clues].join(' '))
    }
    await sleep(pollMs)
  }
  child?.stdout.off('data', listen).resume()
}

/** Another program on the port would be tested in place of the one that is about to start. */
export async function requireFreePort(subject: string, address: URL): Promise<void> {
  if (!(await takesConnections(address))) return
  throw new GateError(
    `${subject} cannot start: port ${portOf(address)} is already in use. Stop what listens there, or write {port:NAME} to get a free one.`,
  )
}
