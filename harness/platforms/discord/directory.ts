// What Discord's API says of the one guild, and of what an app registers as it starts.
import type { JsonObject } from '../../core/json.ts'
import { listOf, objectOf } from '../../schema/reading/keywords.ts'
import { applicationId, inGuild, snowflake, user } from './payloads.ts'

export const bot = { id: applicationId, username: 'app', discriminator: '0', avatar: null, bot: true }

const application = {
  id: applicationId,
  name: 'app',
  description: '',
  icon: null,
  bot_public: false,
  bot_require_code_grant: false,
  verify_key: '',
  flags: 0,
  owner: user,
  bot,
}

const registered = (command: unknown): JsonObject => ({
  id: snowflake(),
  application_id: applicationId,
  version: '1',
  type: 1,
  default_member_permissions: null,
  ...objectOf(command),
})

/** The JSON that answers a request, if it is a known one. */
export function lookUp(method: string, path: string, sent: unknown): unknown {
  if (path.endsWith('/commands')) return method === 'POST' ? registered(sent) : listOf(sent).map(registered)
  if (method !== 'GET') return undefined
  const answers: [RegExp, unknown][] = [
    [/\/applications\/@me$/, application],
    [/\/users\/@me$/, bot],
    [/\/users\/\d+$/, user],
    [/\/channels\/\d+$/, inGuild.channel],
    [/\/channels\/\d+\/(?:messages|pins)$|\/guilds\/\d+\/(?:roles|emojis)$/, []],
    [
      /\/guilds\/\d+$/,
      { ...inGuild.guild, name: 'skillgate', icon: null, owner_id: user.id, roles: [], emojis: [] },
    ],
    [/\/guilds\/\d+\/channels$/, [inGuild.channel]],
    [/\/guilds\/\d+\/members\/\d+$/, inGuild.member],
  ]
  return answers.find(([route]) => route.test(path))?.[1]
}
