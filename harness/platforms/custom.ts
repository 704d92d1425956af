import { messageOf } from '../core/errors.ts'
import type { CustomSettings } from '../core/settings/platform.ts'
import { outcomeOfResult } from '../oracle/refusals.ts'
import { within } from '../system/wait.ts'
import { startApp } from './app.ts'
import type { Driver, Host } from './driver.ts'
import { timedOut } from './http.ts'

/** The driver of a platform from `definePlatform`. */
export async function startCustomDriver(host: Host, platform: CustomSettings): Promise<Driver> {
  const app =
    (platform.start ?? platform.url) ? await startApp(host, platform.name, platform, '/') : undefined
  return {
    pids: app?.pids ?? [],
    remote: app?.remote ?? false,
    url: app?.url ?? null,
    async deliver(message, skill, timeoutMs) {
      const controller = new AbortController()
      const url = app?.url.replaceAll('{skill}', encodeURIComponent(skill)) ?? ''
      const deliver = async (): Promise<unknown> =>
        platform.deliver?.(message, { url, signal: controller.signal })
      try {
        return (
          (await within(timeoutMs, deliver().then(outcomeOfResult))) ?? timedOut(platform.name, timeoutMs)
        )
      } catch (error) {
        return { kind: 'threw', text: messageOf(error), errorName: `${platform.name} platform` }
      } finally {
        controller.abort()
      }
    },
    stop: async () => app?.child?.stop(),
  }
}
