import type { SuiteContext } from '../core/suite.ts'

/** A context through which nothing more is reported or started once `stop` is aborted. */
export function stoppable(context: SuiteContext, stop: AbortSignal): SuiteContext {
  const orIgnored =
    <Value>(act: (value: Value) => void) =>
    (value: Value): void =>
      stop.aborted ? undefined : act(value)
  const orThrown =
    <Args extends unknown[], Result>(act: (...args: Args) => Result) =>
    (...args: Args): Result => {
      stop.throwIfAborted()
      return act(...args)
    }
  return {
    ...context,
    signal: AbortSignal.any([context.signal, stop]),
    report: orIgnored(context.report),
    inconclusive: orIgnored(context.inconclusive),
    show: orIgnored(context.show),
    progress: orIgnored(context.progress),
    count: orThrown(context.count),
    notChecked: orThrown(context.notChecked),
    restart: orThrown(context.restart),
    reset: orThrown(context.reset),
  }
}
