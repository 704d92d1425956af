import { closeSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../core/errors.ts'
import { mapStrings } from '../core/json.ts'
import type { TracedCall } from '../core/report.ts'
import { clip } from '../evidence/text.ts'

export const traceFile = 'trace.jsonl'
const tracedLength = 2000

export interface Trace {
  write(call: TracedCall): void
  /** Returns what went wrong, if anything. */
  close(): string[]
}

/** Lines are gathered before they are written, as there may be a hundred thousand a second. */
export function openTrace(out: string, mask: (text: string) => string): Trace {
  const file = openSync(join(out, traceFile), 'w')
  let lines = ''
  let failure: unknown
  const flush = (): void => {
    try {
      writeFileSync(file, lines)
    } catch (error) {
      failure ??= error
    }
    lines = ''
  }
  return {
    write(call) {
      const { text, durationMs, ...rest } = mapStrings(call, mask)
      lines += `${JSON.stringify({ ...rest, text: clip(text, tracedLength), durationMs: Number(durationMs.toFixed(3)) })}\n`
      if (lines.length > 65_536) flush()
    },
    close() {
      flush()
      closeSync(file)
      return failure ? [`The trace cannot be written: ${messageOf(failure)}`] : []
    },
  }
}
