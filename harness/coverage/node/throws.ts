import type { Debugger, Runtime, Session } from 'node:inspector'
import type { Thrown } from '../../core/coverage.ts'

const mostKept = 200

/** Keeps the errors that are thrown, caught or not, until the function that it returns is called. */
export function watchThrows(session: Session): () => Thrown[] {
  const thrown: Thrown[] = []
  const note = ({ params }: { params: Debugger.PausedEventDataType }): void => {
    const stack = (params.data as Runtime.RemoteObject | undefined)?.description ?? ''
    const message = stack.split('\n', 1)[0]!.replace(/^[\w [\]]*(?:Error|Exception)[\w [\]]*: /, '')
    if (stack.includes('\n')) thrown.push({ message, stack: stack.slice(-5000) })
    // A loop that throws would crawl.
    if (thrown.length >= mostKept) session.post('Debugger.setPauseOnExceptions', { state: 'none' })
    session.post('Debugger.resume')
  }
  session.on('Debugger.paused', note)
  // The debugger stays on, since V8 drops its counters when it goes off.
  session.post('Debugger.enable')
  session.post('Debugger.setSkipAllPauses', { skip: false })
  session.post('Debugger.setPauseOnExceptions', { state: 'all' })
  return () => {
    session.post('Debugger.setPauseOnExceptions', { state: 'none' })
    session.post('Debugger.setSkipAllPauses', { skip: true })
    session.off('Debugger.paused', note)
    return thrown
  }
}
