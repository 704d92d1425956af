// What the Web API says of the one workspace, in the shapes of @slack/web-api's response types.
import type { JsonObject } from '../../core/json.ts'
import { textOf } from '../../schema/reading/keywords.ts'
import { messageTimestamp, workspace } from './payloads.ts'

export const directChannel = 'D0SKILLGATE'

const created = 1_700_000_000
const lastPage = { response_metadata: { next_cursor: '' } }
const images = Object.fromEntries(
  [24, 32, 48, 72, 192, 512].map((size) => [`image_${size}`, `https://avatars.slack.invalid/${size}.png`]),
)
const profile = {
  real_name: 'Kim Lee',
  real_name_normalized: 'Kim Lee',
  display_name: 'kim',
  display_name_normalized: 'kim',
  first_name: 'Kim',
  last_name: 'Lee',
  email: 'kim@example.com',
  title: '',
  phone: '',
  status_text: '',
  status_emoji: '',
  team: workspace.team,
  ...images,
}

const userOf = (id: unknown): JsonObject => ({
  id: textOf(id) || workspace.user,
  team_id: workspace.team,
  name: 'skillgate',
  real_name: profile.real_name,
  deleted: false,
  is_bot: id === workspace.botUser,
  is_admin: false,
  is_owner: false,
  is_restricted: false,
  tz: 'Etc/UTC',
  tz_label: 'Coordinated Universal Time',
  tz_offset: 0,
  locale: 'en-US',
  profile,
})

const channelOf = (id: unknown): JsonObject => ({
  id: textOf(id) || 'C0SKILLGATE',
  name: 'general',
  is_channel: true,
  is_group: false,
  is_im: false,
  is_mpim: false,
  is_private: false,
  is_archived: false,
  is_member: true,
  created,
  creator: workspace.user,
  num_members: 2,
  topic: { value: '', creator: '', last_set: 0 },
  purpose: { value: '', creator: '', last_set: 0 },
})

const channelList = (): JsonObject => ({ channels: [channelOf(undefined)], ...lastPage })

/** By method. Those that only do something answer with `ok` alone. */
export const lookUps = new Map<string, (body: JsonObject) => JsonObject>(
  Object.entries({
    'auth.test': () => ({
      url: 'https://skillgate.slack.invalid/',
      team: 'skillgate',
      user: 'app',
      team_id: workspace.team,
      user_id: workspace.botUser,
      bot_id: workspace.bot,
    }),
    'bots.info': () => ({
      bot: {
        id: workspace.bot,
        name: 'app',
        app_id: workspace.app,
        user_id: workspace.botUser,
        deleted: false,
      },
    }),
    'team.info': () => ({ team: { id: workspace.team, name: 'skillgate', domain: 'skillgate', icon: {} } }),
    'users.info': ({ user }: JsonObject) => ({ user: userOf(user) }),
    'users.lookupByEmail': () => ({ user: userOf(undefined) }),
    'users.list': () => ({ members: [workspace.user, workspace.botUser].map(userOf), ...lastPage }),
    'users.profile.get': () => ({ profile }),
    'users.getPresence': () => ({ presence: 'active' }),
    'users.conversations': channelList,
    'usergroups.list': () => ({ usergroups: [] }),
    'usergroups.users.list': () => ({ users: [workspace.user] }),
    'conversations.list': channelList,
    'conversations.info': ({ channel }: JsonObject) => ({ channel: channelOf(channel) }),
    'conversations.join': ({ channel }: JsonObject) => ({ channel: channelOf(channel) }),
    'conversations.open': () => ({ channel: { id: directChannel } }),
    'conversations.members': () => ({ members: [workspace.user, workspace.botUser], ...lastPage }),
    'conversations.history': () => ({ messages: [], has_more: false, ...lastPage }),
    'chat.getPermalink': ({ channel }: JsonObject) => ({
      channel,
      permalink: `https://skillgate.slack.invalid/archives/${textOf(channel)}/p${messageTimestamp().replace('.', '')}`,
    }),
    'emoji.list': () => ({ emoji: {} }),
    'pins.list': () => ({ items: [] }),
  }),
)
