import { createPrivateKey, createPublicKey, sign, type KeyObject } from 'node:crypto'
import type { JsonObject } from '../../core/json.ts'
import type { DiscordCommand } from '../../core/platform.ts'
import { serial } from '../ids.ts'

export const applicationId = '1100000000000000001'
export const channelId = '1100000000000000002'
const guildId = '1100000000000000003'
export const user = {
  id: '1100000000000000004',
  username: 'skillgate',
  global_name: 'skillgate',
  discriminator: '0',
  avatar: null,
  public_flags: 0,
}
const permissions = '562949953863680'

export const snowflake = (): string => `120${serial()}`

function envelope(type: number, token: string): JsonObject {
  return {
    type,
    id: snowflake(),
    application_id: applicationId,
    token,
    version: 1,
    app_permissions: permissions,
    entitlements: [],
    attachment_size_limit: 10_485_760,
  }
}

export function pingInteraction(): JsonObject {
  return { ...envelope(1, `ping-${serial()}`), authorizing_integration_owners: {}, user }
}

export const inGuild = {
  context: 0,
  guild_id: guildId,
  guild: { id: guildId, locale: 'en-US', features: [] },
  guild_locale: 'en-US',
  channel: { id: channelId, type: 0, guild_id: guildId, name: 'general' },
  authorizing_integration_owners: { 0: guildId },
  member: {
    user,
    roles: [],
    permissions,
    joined_at: '2024-01-01T00:00:00.000000+00:00',
    deaf: false,
    mute: false,
    flags: 0,
  },
}

const inDirectMessage = {
  context: 1,
  channel: { id: channelId, type: 1, recipients: [user] },
  authorizing_integration_owners: { 0: '0' },
  user,
}

/** A slash command as Discord delivers it. The caller is `member.user` in a guild and `user` in a direct message. */
export function commandInteraction(
  command: DiscordCommand,
  { token = `token-${serial()}`, directMessage = false } = {},
): JsonObject {
  return {
    ...envelope(2, token),
    data: { id: '1100000000000000005', type: 1, ...command },
    locale: 'en-US',
    channel_id: channelId,
    ...(directMessage ? inDirectMessage : inGuild),
  }
}

const pkcs8Prefix = '302e020100300506032b657004220420'

/** An Ed25519 key from its 32-byte seed, and its public half as Discord shows it. */
export function discordKeys(seedHex: string): { privateKey: KeyObject; publicKey: string } {
  const privateKey = createPrivateKey({
    key: Buffer.from(pkcs8Prefix + seedHex, 'hex'),
    format: 'der',
    type: 'pkcs8',
  })
  const publicKey = createPublicKey(privateKey)
    .export({ format: 'der', type: 'spki' })
    .subarray(-32)
    .toString('hex')
  return { privateKey, publicKey }
}

export function discordSignature(privateKey: KeyObject, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000))
  return {
    'x-signature-timestamp': timestamp,
    'x-signature-ed25519': sign(null, Buffer.from(timestamp + body), privateKey).toString('hex'),
  }
}
