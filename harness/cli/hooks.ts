import type { RunHooks } from '../engine/run-state.ts'
import { progressPrinter } from '../reporters/terminal/progress.ts'

/** Progress on stderr, and Ctrl-C as an orderly end. A second Ctrl-C ends at once, and the reaper clears up. */
export function terminalHooks(): RunHooks {
  const controller = new AbortController()
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => (controller.signal.aborted ? process.exit(2) : controller.abort()))
  }
  return { signal: controller.signal, onEvent: progressPrinter(process.stderr) }
}
