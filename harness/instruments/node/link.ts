import { createRequire } from 'node:module'
import { type Entry, type Setup, setupVariable, type Watch } from '../protocol.ts'

/** An ES import of a built-in module loads every lazy part of it, which each process would pay for. */
export const require = createRequire(import.meta.url)

const { appendFileSync, existsSync, readFileSync }: typeof import('node:fs') = require('node:fs')

export const setup: Setup = JSON.parse(process.env[setupVariable] ?? '{}')

export function guardIsOn(): boolean {
  return existsSync(setup.guardFile)
}

export function allowedHostsAreOpen(): boolean {
  return existsSync(setup.openFile)
}

export function currentWatch(): Watch | undefined {
  if (!existsSync(setup.watchFile)) return undefined
  try {
    return JSON.parse(readFileSync(setup.watchFile, 'utf8'))
  } catch {
    return undefined // It ended between the two looks.
  }
}

export function note(entry: Entry): void {
  try {
    appendFileSync(setup.journalFile, `${JSON.stringify(entry)}\n`)
  } catch {
    // The run is over and its folder is gone, which must not crash a process that is shutting down.
  }
}
