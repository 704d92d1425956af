import { closeSync, openSync, readSync } from 'node:fs'
import { parseJson } from '../core/json.ts'
import type { Entry } from './protocol.ts'

export interface Journal {
  /** Passes on every entry that was written since the last time. One system call when there is none. */
  drain(): void
  close(): void
}

export function openJournal(file: string, onEntry: (entry: Entry) => void): Journal {
  let descriptor: number | undefined = openSync(file, 'w+')
  const buffer = Buffer.allocUnsafe(65_536)
  const decoder = new TextDecoder()
  let unfinished = ''
  return {
    drain() {
      if (descriptor === undefined) return
      for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
        const lines = decoder.decode(buffer.subarray(0, size), { stream: true }).split('\n')
        lines[0] = unfinished + lines[0]
        unfinished = lines.pop() ?? ''
        // A process that is killed while it writes leaves half a line.
        for (const entry of lines.map(parseJson)) if (entry) onEntry(entry as Entry)
      }
    },
    close() {
      if (descriptor !== undefined) closeSync(descriptor)
      descriptor = undefined
    },
  }
}
