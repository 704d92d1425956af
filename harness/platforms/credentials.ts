import { randomBytes } from 'node:crypto'
import type { Launcher } from '../core/launcher.ts'
import type { Settings } from '../core/settings/index.ts'
import { applicationId, discordKeys } from './discord/payloads.ts'

/** Test keys and the stand-ins' ports. Services start before the apps and outlive them, so both share these. */
export interface TestCredentials {
  discordSeed: string
  slackSecret: string
  ports: { discord: number; slack: number; model: number }
  /** The variables that hand them over, for the platforms in the config. */
  variables: Record<string, string>
}

const supplied = new WeakMap<Launcher, TestCredentials>()

const randomHex = (bytes: number): string => randomBytes(bytes).toString('hex')

function createCredentials(launcher: Launcher, { platforms }: Settings): TestCredentials {
  const { web, cli, discord, slack } = platforms
  const model = [web, cli, discord, slack].find((entry) => entry?.model)?.model
  const portFor = (entry?: { apiPort: string | number }): number =>
    Number(launcher.expand(String(entry?.apiPort ?? 0)))
  const ports = { discord: portFor(discord), slack: portFor(slack), model: portFor(model) }
  const discordSeed = discord?.privateKey ?? randomHex(32)
  const slackSecret = slack?.signingSecret ?? randomHex(16)
  const variables: Record<string, string> = {
    ...(discord && {
      DISCORD_PUBLIC_KEY: discordKeys(discordSeed).publicKey,
      DISCORD_APPLICATION_ID: applicationId,
      DISCORD_TOKEN: `test-${randomHex(16)}`,
      DISCORD_API_URL: `http://127.0.0.1:${ports.discord}/api`,
    }),
    ...(slack && {
      SLACK_SIGNING_SECRET: slackSecret,
      SLACK_BOT_TOKEN: `xoxb-test-${randomHex(16)}`,
      SLACK_API_URL: `http://127.0.0.1:${ports.slack}/api/`,
    }),
    ...(model && {
      OPENAI_API_KEY: `test-${randomHex(16)}`,
      OPENAI_BASE_URL: `http://127.0.0.1:${ports.model}/v1`,
    }),
  }
  const secrets = Object.entries(variables).filter(([name]) => /_(?:TOKEN|SECRET|API_KEY)$/.test(name))
  for (const [name, value] of secrets) launcher.addSecret(name, value)
  if (discord) launcher.addSecret('Discord private key', discordSeed)
  return { discordSeed, slackSecret, ports, variables }
}

export function credentialsOf(launcher: Launcher, settings: Settings): TestCredentials {
  if (!supplied.has(launcher)) supplied.set(launcher, createCredentials(launcher, settings))
  return supplied.get(launcher)!
}

/** The supplied variables and a process's own, in which `{NAME}` stands for a supplied one. */
export function environmentOf(
  variables: Record<string, string>,
  own: Record<string, string>,
): Record<string, string> {
  const fill = (text: string): string =>
    text.replace(/\{([A-Z_]+)\}/g, (whole, name: string) => variables[name] ?? whole)
  return {
    ...variables,
    ...Object.fromEntries(Object.entries(own).map(([name, value]) => [name, fill(value)])),
  }
}
