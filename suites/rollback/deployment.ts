import { transportsOf, type Transport } from '../../harness/cases/transports.ts'
import { isUrl } from '../../harness/system/target.ts'
import { messageOf } from '../../harness/core/errors.ts'
import { isObject } from '../../harness/core/json.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'

const mostHangs = 3

/** A version that hangs must not put off the revert by a deadline for every call. */
function givingUpOnHangs(transport: Transport): Transport {
  const hung = new Set<string>()
  return {
    ...transport,
    async call(call) {
      if (hung.has(call.skill) || hung.size >= mostHangs)
        return { kind: 'timed-out', text: `It was not asked again, as ${[...hung].join(', ')} hung.` }
      const outcome = await transport.call(call)
      if (outcome.kind === 'timed-out') hung.add(call.skill)
      return outcome
    },
  }
}

function hasAddressOnly({ settings: { target, platforms, customPlatforms } }: SuiteContext): boolean {
  const isUnstarted = (app: unknown): boolean => isObject(app) && app.url !== undefined && !app.start
  return (
    (typeof target === 'string' && isUrl(target)) ||
    [...Object.values(platforms), ...customPlatforms].some(isUnstarted)
  )
}

/** Whether some part is a server that skillgate has not started, as an app or as a service. */
export function runsElsewhere(context: SuiteContext): boolean {
  return hasAddressOnly(context) && Object.keys(context.settings.services).length === 0
}

/** Whichever version is in place, and the transports to it. */
export class Deployment {
  /** Some part is not skillgate's to restart, so a change may show only after a while. */
  readonly waits: boolean
  /** By name. Those of a version that is down stay, and fail. */
  readonly transports = new Map<string, Transport>()
  /** Why the last start failed. */
  down: string | undefined
  restarting = false
  readonly #context: SuiteContext

  constructor(context: SuiteContext) {
    this.#context = context
    this.waits = hasAddressOnly(context)
  }

  /** Restarts what skillgate runs, and connects anew to the rest. */
  async restart(): Promise<void> {
    this.restarting = true
    try {
      await this.#context.restart()
      await this.open()
      this.down = undefined
    } catch (error) {
      this.down = messageOf(error)
    }
    this.restarting = false
  }

  async open(): Promise<void> {
    const { library, platforms } = transportsOf(this.#context)
    for (const transport of [library, ...(await platforms())])
      this.transports.set(transport.name, givingUpOnHangs(transport))
  }
}
