import { GateError } from '../core/errors.ts'
import type { Settings } from '../core/settings/index.ts'
import { defineSuite, type SuiteContext } from '../core/suite.ts'
import { createContext } from './context.ts'
import { Recorder } from './recorder.ts'
import { RunState, type RunHooks } from './run-state.ts'
import { Session } from './session.ts'
import { unlessInterrupted } from './suite-run.ts'

/** Starts the library for `work`, and ends it afterwards. */
export async function inSession<Result>(
  run: RunState,
  work: (session: Session) => Promise<Result>,
  isGuess = false,
): Promise<Result> {
  const session = await Session.create(run)
  try {
    if (isGuess) session.distrust()
    await unlessInterrupted(run.signal, session.start())
    return await work(session)
  } catch (error) {
    throw error instanceof GateError ? new GateError(run.secrets.mask(error.message)) : error
  } finally {
    await session.close()
  }
}

/** For commands that need a running library outside any suite. What they report to the context goes nowhere. */
export function withSession<Result>(
  settings: Settings,
  work: (context: SuiteContext) => Promise<Result> | Result,
  hooks: RunHooks & { isGuess?: boolean } = {},
): Promise<Result> {
  const run = new RunState(settings, hooks)
  const suite = defineSuite({ name: 'command', codes: {}, run() {} })
  return inSession(
    run,
    async (session) => {
      const context = createContext(
        run,
        session,
        { suite, named: true },
        new Recorder(suite, run.secrets.mask),
        [],
      )
      return unlessInterrupted(run.signal, Promise.resolve(context).then(work))
    },
    hooks.isGuess,
  )
}
