import type { Settings } from '../core/settings/index.ts'
import { builtInPlatforms } from '../core/settings/platform.ts'

/** The platforms that have an app, web first. An entry with only an encoder serves the adapter's bridge. */
export function configuredPlatforms({ platforms, customPlatforms }: Settings): string[] {
  const { web, cli, discord, slack, mcp } = platforms
  const apps = {
    web: web?.start ?? web?.url,
    cli: cli?.command,
    discord: discord?.start ?? discord?.url,
    slack: slack?.start ?? slack?.url,
    mcp,
  }
  return [
    ...builtInPlatforms.filter((name) => apps[name]),
    ...customPlatforms.filter(({ deliver }) => deliver).map(({ name }) => name),
  ]
}

type Entry =
  | NonNullable<Settings['platforms'][keyof Settings['platforms']]>
  | Settings['customPlatforms'][number]

/** What the config says about the platform of this name. */
export function entryOf(name: string, { platforms, customPlatforms }: Settings): Entry | undefined {
  const builtIn = builtInPlatforms.find((known) => known === name)
  return builtIn ? platforms[builtIn] : customPlatforms.find((platform) => platform.name === name)
}

/** The platform through which every suite calls a target that is only a declarations file. */
export function directPlatformOf(settings: Settings): string | undefined {
  const { target } = settings
  const hasNoHandlers = typeof target === 'string' && /^(?!https?:).*\.(?:json|ya?ml)$/i.test(target)
  return hasNoHandlers ? configuredPlatforms(settings)[0] : undefined
}
