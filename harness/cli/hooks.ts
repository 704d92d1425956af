import type { RunHooks } from '../engine/run-state.ts'
import { progressPrinter } from '../reporters/terminal/progress.ts'
import { catchInterrupts } from '../system/interrupts.ts'

/** Progress on stderr, and Ctrl-C as an orderly end. */
export function terminalHooks(): RunHooks {
  return { signal: catchInterrupts(), onEvent: progressPrinter(process.stderr) }
}
