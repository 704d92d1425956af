import type { Call, Outcome } from '../core/call.ts'
import type { Skill } from '../core/skill.ts'
import type { SuiteContext } from '../core/suite.ts'

/** A way into the library: its own, or a live platform's. */
export interface Door {
  name: string
  /** Its name, unless it is the library's own door. */
  platform?: string
  remote: boolean
  /** Each call starts a process, so it should get few. */
  costly: boolean
  cannotCarry(skill: Skill, args: unknown): string | undefined
  call(call: Call): Promise<Outcome>
}

export interface Doors {
  library: Door
  /** Starts the apps, if they are not running. */
  platforms(): Promise<Door[]>
}

export function doorsOf(context: SuiteContext): Doors {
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
      // With its deadline given, a hang does not stop later calls, which a platform's door would not either.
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
