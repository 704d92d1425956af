import type { Launcher } from '../core/launcher.ts'
import type { Library } from '../core/library.ts'
import type { Platforms } from '../core/platform.ts'
import type { Settings } from '../core/settings/index.ts'

/** Starts the config's `services` and waits until they are ready. The launcher ends them. */
export async function startServices(_launcher: Launcher, _settings: Settings): Promise<void> {}

export function createPlatforms(
  _launcher: Launcher,
  _settings: Settings,
  _library: Pick<Library, 'skills' | 'skill' | 'access'>,
): Platforms {
  return { configured: [], live: async () => [], pids: () => [], async stop() {} }
}
