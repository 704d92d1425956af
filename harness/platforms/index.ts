import type { Launcher } from '../core/launcher.ts'
import type { Platforms } from '../core/platform.ts'
import type { Settings } from '../core/settings/index.ts'
import { configuredPlatforms } from './configured.ts'
import type { Host } from './driver.ts'
import type { RunningApps } from './start.ts'

/** Starts the config's `services` and waits until they are ready. The launcher ends them. */
export async function startServices(launcher: Launcher, settings: Settings): Promise<void> {
  if (Object.keys(settings.services).length === 0) return
  await (await import('./services.ts')).startEachService(launcher, settings)
}

export function createPlatforms(
  launcher: Launcher,
  settings: Settings,
  library: Host['library'],
  observe: Host['observe'],
): Platforms {
  const configured = configuredPlatforms(settings)
  let starting: Promise<RunningApps> | undefined
  let running: RunningApps | undefined

  async function start(): Promise<RunningApps> {
    const { startApps } = await import('./start.ts')
    return (running = await startApps({ launcher, settings, library, observe }))
  }

  return {
    configured,
    live: async () => (configured.length === 0 ? [] : (await (starting ??= start())).platforms),
    pids: () => running?.platforms.flatMap(({ driver }) => driver.pids) ?? [],
    async stop() {
      const apps = await starting?.catch(() => undefined)
      starting = running = undefined
      await apps?.stop()
    },
  }
}
