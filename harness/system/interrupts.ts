const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** npm passes on a Ctrl-C that the terminal has already sent us, so one that follows this soon is the same one. */
const echoMs = 500

let listener: (() => void) | undefined

function listen(): void {
  for (const signal of signals) if (listener) process.on(signal, listener)
}

/** Turns Ctrl-C into an orderly end. A second one ends the process at once, and the reaper clears up. */
export function catchInterrupts(): AbortSignal {
  const controller = new AbortController()
  let firstAt: number | undefined
  listener = () => {
    firstAt ??= performance.now()
    if (performance.now() - firstAt > echoMs) process.exit(2)
    controller.abort()
  }
  listen()
  return controller.signal
}

/** For a user's code that runs in our process. While it loops no listener runs, so Ctrl-C is left to the system. */
export function whileKillable<Result>(work: () => Promise<Result>): Promise<Result> {
  for (const signal of signals) if (listener) process.off(signal, listener)
  return work().finally(listen)
}
