import { createHmac } from 'node:crypto'
import type { JsonObject } from '../../core/json.ts'
import type { SlackCommand } from '../../core/platform.ts'
import { serial } from '../ids.ts'

export const workspace = {
  team: 'T0SKILLGATE',
  app: 'A0SKILLGATE',
  user: 'U0CALLER000',
  bot: 'B0SKILLGATE',
  botUser: 'U0SKILLGATE',
}
/** Deprecated in favour of the signature, but still sent. */
const token = 'verification-token'

export const freshChannel = (): string => `C${serial().toString(36).toUpperCase()}`

export function messageTimestamp(): string {
  return `${Math.floor(Date.now() / 1000)}.${String(serial()).slice(-6)}`
}

/** The form fields of a slash command. */
export function slashCommand(
  { command, text }: SlackCommand,
  { channel = freshChannel(), responseUrl = 'https://hooks.slack.invalid/commands/1' } = {},
): Record<string, string> {
  return {
    token,
    team_id: workspace.team,
    team_domain: 'skillgate',
    channel_id: channel,
    channel_name: 'general',
    user_id: workspace.user,
    user_name: 'skillgate',
    command,
    text,
    api_app_id: workspace.app,
    is_enterprise_install: 'false',
    response_url: responseUrl,
    trigger_id: `${serial()}.1.${channel}`,
  }
}

/** An Events API envelope around a mention of the app, or around a message in a channel. */
export function eventCallback(
  type: 'app_mention' | 'message',
  text: string,
  channel = freshChannel(),
): JsonObject {
  const ts = messageTimestamp()
  const said =
    type === 'message' ? { text, channel_type: 'channel' } : { text: `<@${workspace.botUser}> ${text}` }
  return {
    type: 'event_callback',
    token,
    team_id: workspace.team,
    api_app_id: workspace.app,
    event: { type, user: workspace.user, team: workspace.team, channel, ts, event_ts: ts, ...said },
    event_id: `Ev${serial().toString(36).toUpperCase()}`,
    event_time: Math.floor(Date.now() / 1000),
    event_context: `context-${ts}`,
    authorizations: [
      {
        enterprise_id: null,
        team_id: workspace.team,
        user_id: workspace.botUser,
        is_bot: true,
        is_enterprise_install: false,
      },
    ],
  }
}

export function urlVerification(challenge: string): JsonObject {
  return { type: 'url_verification', token, challenge }
}

export function slackSignature(secret: string, body: string, timeMs = Date.now()): Record<string, string> {
  const timestamp = String(Math.floor(timeMs / 1000))
  return {
    'x-slack-request-timestamp': timestamp,
    'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`,
  }
}
