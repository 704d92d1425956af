import type { Call, Outcome } from '../core/call.ts'
import type { Skill } from '../core/skill.ts'
import type { SuiteContext } from '../core/suite.ts'

/** A way into the library: its own, or a live platform's. */
export interface Transport {
  name: string
  /** Its name, unless the call is direct. */
  platform?: string
  remote: boolean
  /** Each call starts a process, so it should get few. */
  costly: boolean
  cannotCarry(skill: Skill, args: unknown): string | undefined
  call(call: Call): Promise<Outcome>
}

export interface Transports {
  library: Transport
  /** Starts the apps, if they are not running. */
  platforms(): Promise<Transport[]>
}

export function transportsOf(context: SuiteContext): Transports {
  const deadlineOf = (call: Call): number => {
    const skill = context.library.skill(call.skill)
    return skill ? context.library.deadlineMs(skill) : context.settings.timeout
  }
  return {
    library: {
      name: 'the library',
      remote: context.library.info.remote,
      costly: false,
      cannotCarry: () => undefined,
      // With its deadline given, a hang does not stop later calls, as on a platform.
      call: (call) => context.library.call(call, { timeoutMs: deadlineOf(call) }),
    },
    platforms: async () =>
      (await context.platforms.live()).map((platform) => ({
        name: platform.name,
        platform: platform.name,
        remote: platform.remote,
        costly: platform.name === 'cli',
        cannotCarry: (skill, args) => platform.cannotCarry(skill, args),
        call: (call) => platform.call(call, deadlineOf(call)),
      })),
  }
}
