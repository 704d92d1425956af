import type { GateEvent } from '../../core/report.ts'
import { inline } from '../format.ts'

const redrawMs = 100
const logMs = 15_000
const clearLine = '\r\x1b[2K'

/** One line that is redrawn on a terminal; in a log, a line now and then to show that a long suite is alive. */
export function progressPrinter(stream: NodeJS.WriteStream): (event: GateEvent) => void {
  const live = stream.isTTY && process.env.TERM !== 'dumb'
  let shownAt = performance.now()
  return (event) => {
    if (event.kind === 'notice' || event.kind === 'suite-finished') {
      stream.write((live ? clearLine : '') + (event.kind === 'notice' ? `${inline(event.text)}\n` : ''))
      return
    }
    const due = performance.now() - shownAt >= (live ? redrawMs : logMs)
    if (!due && !(live && event.kind === 'suite-started')) return
    shownAt = performance.now()
    const line = inline(event.kind === 'progress' ? `${event.suite}: ${event.text}` : `${event.suite}…`)
    stream.write(live ? clearLine + line.slice(0, (stream.columns || 80) - 1) : `${line}\n`)
  }
}
