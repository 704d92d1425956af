import { CliDriver } from './command-line/driver.ts'
import { configuredPlatforms } from './configured.ts'
import { startCustomDriver } from './custom.ts'
import { DiscordDriver } from './discord/driver.ts'
import type { Driver, Host } from './driver.ts'
import { encodingOf } from './encodings.ts'
import { McpDriver } from './mcp/driver.ts'
import { answerAsModel } from './model/api.ts'
import { Script } from './model/script.ts'
import { RunningPlatform } from './running.ts'
import { SlackDriver } from './slack/driver.ts'
import { serveStandIn } from './stand-in.ts'
import { credentialsOf } from './credentials.ts'
import { WebDriver } from './web/driver.ts'

export interface RunningApps {
  platforms: RunningPlatform[]
  stop(): Promise<void>
}

async function startDriver(host: Host, name: string): Promise<Driver> {
  const { platforms, customPlatforms } = host.settings
  const { web, cli, discord, slack, mcp } = platforms
  if (name === 'web' && web) return WebDriver.start(host, web)
  if (name === 'cli' && cli) return new CliDriver(host, cli)
  if (name === 'discord' && discord) return DiscordDriver.start(host, discord)
  if (name === 'slack' && slack) return SlackDriver.start(host, slack)
  if (name === 'mcp' && mcp) return McpDriver.start(host, mcp)
  const custom = customPlatforms.find((platform) => platform.name === name)!
  return startCustomDriver(host, custom)
}

/** Starts every app at once. If one does not start, none is left running. */
export async function startApps(host: Host): Promise<RunningApps> {
  const { launcher, settings } = host
  const chats = new Map(
    Object.entries(settings.platforms).flatMap(([name, entry]) =>
      entry && 'model' in entry && entry.model ? [[name, entry.model]] : [],
    ),
  )
  const script = new Script()
  const { ports } = credentialsOf(launcher, settings)
  const model =
    chats.size > 0
      ? await serveStandIn('the model', ports.model, (request) => answerAsModel(script, request))
      : undefined

  const attempts = await Promise.allSettled(
    configuredPlatforms(settings).map(async (name) => {
      const chat = chats.get(name)
      return new RunningPlatform(
        name,
        await startDriver(host, name),
        encodingOf(name, settings)!,
        host,
        chat && { settings: chat, script },
      )
    }),
  )
  const platforms = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []))
  async function stop(): Promise<void> {
    await Promise.all(platforms.map(({ driver }) => driver.stop()))
    await model?.close()
  }

  const failed = attempts.find((attempt) => attempt.status === 'rejected')
  if (!failed) return { platforms, stop }
  await stop()
  throw failed.reason
}
