import { closeSync, fstatSync, openSync, readSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../core/errors.ts'
import { mapStrings } from '../core/json.ts'
import type { TracedCall } from '../core/report.ts'
import { clip } from '../evidence/text.ts'

export const traceFile = 'trace.jsonl'
const tracedLength = 2000

/** Lines are gathered before they are written, as there may be a hundred thousand a second. */
export class Trace {
  readonly #path: string
  readonly #mask: (text: string) => string
  #file: number | undefined
  #lines = ''
  #failure: unknown

  constructor(out: string, mask: (text: string) => string) {
    this.#path = join(out, traceFile)
    this.#mask = mask
  }

  /** The file is a new one, since another run may still be writing to the old. */
  open(): void {
    rmSync(this.#path, { force: true })
    this.#file = openSync(this.#path, 'w+')
  }

  write(call: TracedCall): void {
    const { text, durationMs, ...rest } = mapStrings(call, this.#mask)
    this.#lines += `${JSON.stringify({ ...rest, text: clip(text, tracedLength), durationMs: Number(durationMs.toFixed(3)) })}\n`
    if (this.#lines.length > 65_536) this.flush()
  }

  /** Returns what has gone wrong, if anything. */
  flush(): string[] {
    try {
      if (this.#file !== undefined) writeFileSync(this.#file, this.#lines)
    } catch (error) {
      this.#failure ??= error
    }
    this.#lines = ''
    return this.#failure ? [`The trace cannot be written: ${messageOf(this.#failure)}`] : []
  }

  /** Puts the trace back under its name, if another run has taken that meanwhile. */
  close(): void {
    const file = this.#file
    if (file === undefined) return
    if (statSync(this.#path, { throwIfNoEntry: false })?.ino !== fstatSync(file).ino) {
      this.open()
      const chunk = Buffer.alloc(2 ** 20)
      for (let at = 0, size = 0; (size = readSync(file, chunk, { position: at })) > 0; at += size)
        writeFileSync(this.#file!, chunk.subarray(0, size))
      closeSync(this.#file!)
    }
    closeSync(file)
    this.#file = undefined
  }
}
