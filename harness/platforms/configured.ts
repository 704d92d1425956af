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
