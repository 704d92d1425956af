import { defineSuite } from '../../harness/core/suite.ts'
import { configuredPlatforms, directPlatformOf } from '../../harness/platforms/configured.ts'
import { codes } from './codes.ts'

export const consistencySuite = defineSuite({
  name: 'consistency',
  codes,
  bySkill: true,
  unavailable({ library, settings }) {
    const direct = directPlatformOf(settings)
    if (library.abilities.bridges.length > 0 || configuredPlatforms(settings).some((name) => name !== direct))
      return undefined
    return direct
      ? `${direct} is the only way to the library, so there is nothing to compare it with`
      : 'the adapter has no "bridges" and the config no "platforms"'
  },

  run: async (context) => (await import('./run.ts')).run(context),
})
